import { Bookmark, BookmarkPlus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { queryString, request } from "../api/client";
import { textOf, type Values } from "../api/model";
import { useRead } from "../api/queries";
import { paths } from "../ui/address";
import { Action, Field } from "../ui/forms";
import { addressOf } from "./criteria";

const SAVED = "atlas/v2/search/saved";

interface Search {
  searchType: "BASIC" | "ADVANCED";
  searchParameters: Values;
}

type Saved = Search & { guid: string; name: string };

function pathOf({ searchType, searchParameters }: Search): string {
  return searchType === "ADVANCED"
    ? `/dsl${queryString({ q: textOf(searchParameters.query) })}`
    : paths.search(addressOf(searchParameters));
}

export function SaveSearch(search: Search): ReactNode {
  return (
    <Action
      icon={BookmarkPlus}
      label="Save"
      title="Save this search"
      action="Save"
      write={(fields) => request("POST", SAVED, { body: { ...search, name: fields("name") } })}
    >
      <Field label="Name">
        <input name="name" required />
      </Field>
    </Action>
  );
}

export function SavedSearches(): ReactNode {
  const { data } = useRead<Saved[] | null>(SAVED);
  if (!data?.length) return null;
  return (
    <section aria-label="Saved searches">
      <h3>Saved searches</h3>
      {data.map((saved) => (
        <div key={saved.guid} className="row reveals">
          <Link className="choice grow" to={pathOf(saved)}>
            <Bookmark /> <span className="clip">{saved.name}</span>
          </Link>
          <Action
            icon={Trash2}
            title={`Delete ${saved.name}`}
            action="Delete"
            isDangerous
            write={() => request("DELETE", `${SAVED}/${saved.guid}`)}
          />
        </div>
      ))}
    </section>
  );
}
