// Everything that an entity feeds, or is fed by, as a list.

import { useMutation } from "@tanstack/react-query";
import { Download, Waypoints } from "lucide-react";
import Papa from "papaparse";
import type { ReactNode } from "react";
import { type Query, request } from "../api/client";
import type { EntityRow } from "../api/model";
import { useRead } from "../api/queries";
import { useParameters } from "../ui/address";
import { EntityLink } from "../ui/entities";
import { count } from "../ui/format";
import { Await, Empty, Notice, Problem } from "../ui/states";
import { VirtualRows } from "../ui/VirtualRows";

const MOST_LISTED = 10_000;

// Some spreadsheets trim a cell first, and some take the wide forms of the signs too.
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;

interface Reach {
  count: number;
  entities: (EntityRow & { depth: number })[];
}

async function download(path: string, query: Query): Promise<void> {
  const { entities } = await request<Reach>("GET", path, { query });
  const columns = ["depth", "type_name", "name", "qualified_name", "guid"];
  const text = Papa.unparse(entities, { columns, quotes: true, escapeFormulae: FORMULA });
  // Without the mark, Excel does not take it for UTF-8.
  const file = new Blob([Papa.BYTE_ORDER_MARK, text, "\r\n"], { type: "text/csv" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${query.direction}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Impact({ guid, asOf }: { guid: string; asOf: string | null }): ReactNode {
  const [address, change] = useParameters();
  const direction = address.get("impact") === "upstream" ? "upstream" : "downstream";
  const path = `metagraph/entity/${encodeURIComponent(guid)}/impact`;
  const query = { direction, asOf, processes: address.has("processes") };
  const reach = useRead<Reach>(path, { query: { ...query, limit: MOST_LISTED } });
  const saving = useMutation({ mutationFn: () => download(path, query) });
  return (
    <div className="page">
      <div className="row wrap">
        <h2 className="grow">
          {reach.data && `${count(reach.data.count, "entity", "entities")} ${direction}`}
        </h2>
        <label className="row muted">
          <input
            type="checkbox"
            checked={query.processes}
            onChange={(event) => change({ processes: event.target.checked })}
          />
          With processes
        </label>
        <select
          aria-label="Direction"
          value={direction}
          onChange={(event) => change({ impact: event.target.value })}
        >
          <option value="downstream">What it feeds</option>
          <option value="upstream">What feeds it</option>
        </select>
        <button
          type="button"
          disabled={!reach.data?.count || saving.isPending}
          onClick={() => saving.mutate()}
        >
          <Download /> Download CSV
        </button>
      </div>
      <Problem error={saving.error} />
      <Await read={reach}>
        {({ count: total, entities }) =>
          total === 0 ? (
            <Empty icon={Waypoints} title={`Nothing is known ${direction}`} />
          ) : (
            <>
              {total > entities.length && (
                <Notice>
                  These are the nearest {entities.length.toLocaleString()}. The download has all.
                </Notice>
              )}
              <VirtualRows
                label="Impact"
                className="impact"
                headings={["Steps", "Entity", "Type", "Qualified name"]}
                rows={entities}
                cells={(entity) => (
                  <>
                    <td>{entity.depth}</td>
                    <td>
                      <EntityLink entity={entity} />
                    </td>
                    <td className="muted">{entity.type_name}</td>
                    <td>
                      <code className="muted">{entity.qualified_name}</code>
                    </td>
                  </>
                )}
              />
            </>
          )
        }
      </Await>
    </div>
  );
}
