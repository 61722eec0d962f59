import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useRef } from "react";

const ROW_HEIGHT = 41;

/** A table that scrolls by itself, and makes only the rows in view. `cells` gives a row's `td`s. */
export function VirtualRows<Row>(props: {
  label: string;
  className: string;
  headings: string[];
  rows: Row[];
  cells: (row: Row) => ReactNode;
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const window = useVirtualizer({
    count: props.rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const shown = window.getVirtualItems();
  return (
    <div className="card scrolls" ref={scroller}>
      <table
        className={`fixed ${props.className}`}
        aria-label={props.label}
        aria-rowcount={props.rows.length + 1}
      >
        <thead>
          <tr>
            {props.headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: shown[0]?.start ?? 0 }} />
          {shown.map(({ index }) => (
            <tr key={index} aria-rowindex={index + 2} style={{ height: ROW_HEIGHT }}>
              {props.cells(props.rows[index] as Row)}
            </tr>
          ))}
          <tr style={{ height: window.getTotalSize() - (shown.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
