import type { ReactNode } from "react";

/** Nothing at all if it has no rows. The first cell of a row names it. */
export function Table(props: {
  title: string;
  headings: string[];
  rows: ReactNode[][];
}): ReactNode {
  if (props.rows.length === 0) return null;
  return (
    <section className="stack tight">
      <h2>{props.title}</h2>
      <div className="card wide">
        <table aria-label={props.title}>
          <thead>
            <tr>
              {props.headings.map((heading, column) => (
                <th key={column}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {props.rows.map((cells, index) => (
              <tr key={`${cells[0]} ${index}`}>
                {props.headings.map((_, column) => (
                  <td key={column} className={column === 0 ? "name" : undefined}>
                    {cells[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
