// Types in a list, and one of them in full. Tags are types too, with a page of their own.

import { Plus, Shapes, Tag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { queryString } from "../api/client";
import { type Category, LISTS, useKnownType, useTypes } from "../api/definitions";
import { useHasLevel } from "../api/session";
import { useParameters, useTitle } from "../ui/address";
import { TagDot, TypeIcon } from "../ui/entities";
import { FindField } from "../ui/FindField";
import { words } from "../ui/format";
import { Empty } from "../ui/states";
import { StoredTypeEditor, TypeEditor } from "./TypeEditor";
import { TypeView } from "./TypeView";

const MOST_LISTED = 500;
const BESIDE_TAGS = (Object.keys(LISTS) as Category[]).filter((each) => each !== "CLASSIFICATION");

/** Scrolls the list alone, which on a narrow screen lies below the page. */
function reveal(link: HTMLElement | null): void {
  const list = link?.closest("aside");
  if (!link || !list) return;
  const top = link.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top > list.clientHeight - 30) list.scrollTop += top - list.clientHeight / 2;
}

export function TypesPage({ isOfTags = false }: { isOfTags?: boolean }): ReactNode {
  const types = useTypes();
  const [address] = useParameters();
  const isAdmin = useHasLevel("admin");
  const [noun, categories] = isOfTags
    ? ["tag", ["CLASSIFICATION"] as Category[]]
    : ["type", BESIDE_TAGS];
  const find = address.get("find") ?? "";
  const listed = types
    .of(...categories)
    .filter(({ name }) => name.toLowerCase().includes(find.toLowerCase()))
    .filter(({ name }) => find !== "" || !name.startsWith("__"));
  const name = address.get("name") ?? (isOfTags ? listed[0]?.name : "DataSet");
  const type = types.get(name ?? "");
  useKnownType(name);
  const mode = isAdmin ? address.get("mode") : null;
  useTitle(type?.name ?? words(`${noun}s`));
  return (
    <div className="with-side">
      <aside className="side">
        <div className="row sticks">
          <FindField label={`Find a ${noun}`} />
          {isAdmin && (
            <Link className="icon" to="?mode=new" aria-label={`New ${noun}`} title={`New ${noun}`}>
              <Plus />
            </Link>
          )}
        </div>
        {categories.map((category) => {
          const members = listed.filter((each) => each.category === category);
          return (
            members.length > 0 && (
              <section key={category}>
                <h3>{isOfTags ? "Tags" : `${words(category)} types`}</h3>
                {members.slice(0, MOST_LISTED).map((each) => (
                  <Link
                    key={each.name}
                    ref={each === type ? reveal : undefined}
                    className="choice"
                    aria-current={each === type && mode !== "new"}
                    to={queryString({ name: each.name, find: find || null })}
                  >
                    {isOfTags && <TagDot name={each.name} />}
                    {category === "ENTITY" && <TypeIcon type={each.name} />}
                    <span className="clip">{each.name}</span>
                  </Link>
                ))}
                {members.length > MOST_LISTED && <small>There are more. Type to find them.</small>}
              </section>
            )
          );
        })}
      </aside>
      <div className="page">
        {mode === "new" ? (
          <TypeEditor key="new" categories={categories} />
        ) : !type ? (
          <Empty
            icon={isOfTags ? Tag : Shapes}
            title={name ? `There is no such ${noun}` : "No tags yet"}
          >
            <p>An administrator can define one, with the plus sign on the left.</p>
          </Empty>
        ) : mode === "edit" ? (
          <StoredTypeEditor key={type.name} name={type.name} />
        ) : (
          <TypeView type={type} mayEdit={isAdmin} />
        )}
      </div>
    </div>
  );
}
