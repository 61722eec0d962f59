// Panes from left to right, each with what lies in the choice of the one before.

import { ArrowUpRight, ChevronRight, FolderTree } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { queryString } from "../api/client";
import { useTypes } from "../api/definitions";
import { descriptionOf, type Header, nameOf, rowOf, type SearchResult } from "../api/model";
import { useRead } from "../api/queries";
import type { Counts } from "../search/Facets";
import { paths, useParameters, useTitle } from "../ui/address";
import { Marks, TypeIcon } from "../ui/entities";
import { words } from "../ui/format";
import { Await, Empty } from "../ui/states";

const STEP = 100;

/** `path` leads to the pane, and `chosen` is the next step. */
interface Place {
  path: string[];
  chosen?: string;
}

function Entries({ guid, group, path, chosen }: Place & { guid?: string; group: string }) {
  const types = useTypes();
  const [limit, setLimit] = useState(STEP);
  const shared = { limit: limit + 1, excludeDeletedEntities: true };
  const isOfColumns = ["columns", "fields"].includes(group);
  const read = useRead<SearchResult>(`atlas/v2/search/${guid ? "relationship" : "basic"}`, {
    keepsPrevious: true,
    ...(guid
      ? { query: { ...shared, guid, relation: group, disableDefaultSorting: isOfColumns } }
      : { body: { ...shared, typeName: group, includeSubTypes: false, sortBy: "name" } }),
  });
  if (read.data && !read.data.entities?.length) return null;
  return (
    <section>
      <h3>{guid ? words(group) : group}</h3>
      <Await read={read}>
        {({ entities = [] }) => (
          <>
            {entities.slice(0, limit).map((header) => {
              const opens = types.contents(header.typeName).length > 0;
              const inside = `/browse${queryString({ in: [...path, header.guid] })}`;
              return (
                <Link
                  key={header.guid}
                  className="choice"
                  aria-current={header.guid === chosen}
                  to={opens ? inside : paths.entity(header.guid)}
                >
                  <TypeIcon type={header.typeName} />
                  <span className="grow clip">{nameOf(rowOf(header))}</span>
                  {opens && <ChevronRight />}
                </Link>
              );
            })}
            {entities.length > limit && (
              <button type="button" className="choice link" onClick={() => setLimit(limit * 3)}>
                Show more
              </button>
            )}
          </>
        )}
      </Await>
    </section>
  );
}

function reveal(pane: HTMLElement | null): void {
  pane?.scrollIntoView({ block: "nearest" });
}

function Contents({ guid, ...place }: Place & { guid: string }): ReactNode {
  const types = useTypes();
  const read = useRead<Header>(`atlas/v2/entity/guid/${guid}/header`);
  return (
    <div className="pane side" ref={reveal}>
      <Await read={read}>
        {(header) => (
          <>
            <header className="stack tight">
              <Link className="row name" to={paths.entity(guid)}>
                <span className="clip">{nameOf(rowOf(header))}</span> <ArrowUpRight />
              </Link>
              <small className="clamp">{descriptionOf(header) || header.typeName}</small>
              <div className="row wrap">
                <Marks header={header} />
              </div>
            </header>
            {types.contents(header.typeName).map((group) => (
              <Entries key={group} guid={guid} group={group} {...place} />
            ))}
          </>
        )}
      </Await>
    </div>
  );
}

export function BrowsePage(): ReactNode {
  const types = useTypes();
  const path = useParameters()[0].getAll("in");
  const counts = useRead<Counts>("metagraph/facets", {
    body: { typeName: "_ALL_ENTITY_TYPES", includeSubTypes: true, excludeDeletedEntities: true },
  });
  // Servers and databases come before tables, and those before what holds nothing.
  const rank = (name: string) =>
    types.columns(name) ? 1 : types.contents(name).length > 0 ? 0 : 2;
  useTitle("Browse");
  return (
    <Await read={counts}>
      {(all) => {
        const roots = all.types
          .map((each) => each.name)
          .filter((name) => !types.isContained(name) && !types.isA(name, "Process"))
          .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
        if (roots.length === 0) {
          return (
            <Empty icon={FolderTree} title="There is nothing to browse">
              <Link to="/">Search the catalog</Link>
            </Empty>
          );
        }
        return (
          <div className="panes">
            <div className="pane side">
              {roots.map((type) => (
                <Entries key={type} group={type} path={[]} chosen={path[0]} />
              ))}
            </div>
            {path.map((guid, i) => (
              <Contents key={guid} guid={guid} path={path.slice(0, i + 1)} chosen={path[i + 1]} />
            ))}
            {path.length === 0 && (
              <Empty icon={FolderTree} title="Choose where to start">
                <p>A server leads to its databases, those to tables, and those to columns.</p>
              </Empty>
            )}
          </div>
        );
      }}
    </Await>
  );
}
