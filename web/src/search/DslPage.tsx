import { Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { queryString } from "../api/client";
import { type Header, rowOf } from "../api/model";
import { useRead } from "../api/queries";
import { useParameters, useTitle } from "../ui/address";
import { EntityLink, Marks } from "../ui/entities";
import { count } from "../ui/format";
import { fieldsOf } from "../ui/forms";
import { Await, Empty, Notice } from "../ui/states";
import { Table } from "../ui/Table";
import { Value } from "../ui/Value";
import { Modes } from "./Modes";
import { SavedSearches, SaveSearch } from "./saved";

const MOST_ROWS = 500;

const EXAMPLES = [
  'DataSet where name like "cust*"',
  "DataSet isa _CLASSIFIED orderby name limit 50",
  "Asset groupby(owner) select owner, count() as entities orderby entities desc",
];

interface Answer {
  entities?: Header[];
  attributes?: { name: string[]; values: unknown[][] };
  hasMore: boolean;
}

function Rows({ answer: { entities, attributes, hasMore } }: { answer: Answer }): ReactNode {
  const rows =
    attributes?.values.map((row) => row.map((value, i) => <Value key={i} value={value} />)) ??
    entities?.map((header) => [
      <EntityLink key="name" entity={rowOf(header)} />,
      <code key="qualified" className="muted">
        {rowOf(header).qualified_name}
      </code>,
      <div key="marks" className="row wrap">
        {header.status === "DELETED" && <span className="badge danger">Deleted</span>}
        <Marks header={header} />
      </div>,
    ]);
  if (!rows?.length) return <Empty icon={SearchX} title="Nothing matches" />;
  const shown = rows.slice(0, MOST_ROWS);
  return (
    <>
      {(hasMore || shown.length < rows.length) && (
        <Notice>There are more. Narrow the query, or page with limit and offset.</Notice>
      )}
      <Table
        title={count(shown.length, "row")}
        headings={attributes?.name ?? ["Entity", "Qualified name", "Tags and terms"]}
        rows={shown}
      />
    </>
  );
}

export function DslPage(): ReactNode {
  const [address, change] = useParameters();
  const query = address.get("q") ?? "";
  const rows = useRead<Answer>("atlas/v2/search/dsl", {
    query: { query, limit: MOST_ROWS },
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
            <Await read={rows}>{(data) => <Rows answer={data} />}</Await>
          </>
        )}
      </div>
    </div>
  );
}
