import { Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { queryString } from "../api/client";
import type { EntityRow, Values } from "../api/model";
import { useRead } from "../api/queries";
import { useParameters, useTitle } from "../ui/address";
import { EntityLink } from "../ui/entities";
import { count } from "../ui/format";
import { fieldsOf } from "../ui/forms";
import { Await, Empty, Notice } from "../ui/states";
import { Value } from "../ui/Value";
import { Modes } from "./Modes";
import { SavedSearches, SaveSearch } from "./saved";

const MOST_ROWS = 500;

const EXAMPLES = [
  'DataSet where name like "cust*"',
  "DataSet isa _CLASSIFIED orderby name limit 50",
  "Asset groupby(owner) select owner, count() as entities orderby entities desc",
];

type Row = (EntityRow | { guid: null }) & { selected: Values | null; has_more: boolean };

function Rows({ rows }: { rows: Row[] }): ReactNode {
  const [first] = rows;
  if (!first) return <Empty icon={SearchX} title="Nothing matches" />;
  const labels = Object.keys(first.selected ?? {});
  const shown = rows.slice(0, MOST_ROWS);
  return (
    <>
      <h2>{count(shown.length, "row")}</h2>
      {(rows.length > MOST_ROWS || first.has_more) && (
        <Notice>There are more. Narrow the query, or page with limit and offset.</Notice>
      )}
      <div className="card wide">
        <table aria-label="Results">
          <thead>
            <tr>
              {[...(first.guid ? ["Entity", "Qualified name"] : []), ...labels].map((label) => (
                <th key={label}>{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>
                {row.guid !== null && (
                  <>
                    <td>
                      <EntityLink entity={row} />
                    </td>
                    <td>
                      <code className="muted">{row.qualified_name}</code>
                    </td>
                  </>
                )}
                {labels.map((label) => (
                  <td key={label}>
                    <Value value={row.selected?.[label]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function DslPage(): ReactNode {
  const [address, change] = useParameters();
  const query = address.get("q") ?? "";
  const rows = useRead<Row[]>("metagraph/dsl", {
    query: { query, limit: MOST_ROWS + 1 },
    enabled: query !== "",
  });
  useTitle("DSL");
  return (
    <div className="with-side">
      <aside className="side">
        <SavedSearches />
        <section>
          <h3>Examples</h3>
          {EXAMPLES.map((q) => (
            <Link key={q} className="choice" to={`/dsl${queryString({ q })}`}>
              <code>{q}</code>
            </Link>
          ))}
        </section>
      </aside>
      <div className="page">
        <form
          className="row top"
          onSubmit={(event) => {
            event.preventDefault();
            const q = fieldsOf(event.currentTarget)("q").trim();
            if (q !== query) change({ q });
            else if (q) void rows.refetch();
          }}
        >
          <textarea
            key={query}
            name="q"
            className="code grow"
            aria-label="Query"
            placeholder="A type, then where, select, groupby, orderby or limit. Enter runs it."
            defaultValue={query}
            spellCheck={false}
            // biome-ignore lint/a11y/noAutofocus: it is what the page is for.
            autoFocus
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
          <button type="submit" className="primary">
            <Play /> Run
          </button>
          <Modes />
        </form>
        {query && (
          <>
            <div className="row end">
              <SaveSearch searchType="ADVANCED" searchParameters={{ query }} />
            </div>
            <Await read={rows}>{(data) => <Rows rows={data} />}</Await>
          </>
        )}
      </div>
    </div>
  );
}
