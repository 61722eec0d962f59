import { BookOpen, Folder, FolderPlus, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { queryString, request } from "../api/client";
import { useRead } from "../api/queries";
import { useHasLevel } from "../api/session";
import { paths, useParameters, useTitle } from "../ui/address";
import { FindField } from "../ui/FindField";
import { count } from "../ui/format";
import { Action } from "../ui/forms";
import { Section } from "../ui/Section";
import { Await, Empty } from "../ui/states";
import { isUnset } from "../ui/Value";
import { DescribedFields, describedIn, TermFields, termIn } from "./fields";
import { type Described, GLOSSARY, type Glossary } from "./model";

interface TermRow {
  guid: string;
  name: string;
  description: string | null;
  abbreviation: string | null;
  categories: string[] | null;
  category_guids: string[] | null;
}

function Categories(props: { glossary: Glossary; parent?: string; chosen: string | null }) {
  const { glossary, parent, chosen } = props;
  const children = glossary.categories?.filter((each) => each.parentCategoryGuid === parent) ?? [];
  return (
    <ul className="nested">
      {children.map(({ categoryGuid, displayText }) => (
        <li key={categoryGuid}>
          <Link
            className="choice"
            aria-current={categoryGuid === chosen}
            to={`/glossary/${glossary.guid}${queryString({ category: categoryGuid })}`}
          >
            <Folder /> <span className="clip">{displayText}</span>
          </Link>
          <Categories glossary={glossary} parent={categoryGuid} chosen={chosen} />
        </li>
      ))}
    </ul>
  );
}

function TermList({ glossary, category }: { glossary: Glossary; category: string | null }) {
  const [address] = useParameters();
  const [limit, setLimit] = useState(200);
  const wanted = address.get("find") ?? "";
  const read = useRead<TermRow[]>(`metagraph/glossary/${glossary.guid}/terms`);
  const terms = (read.data ?? []).filter(
    (term) =>
      (!category || term.category_guids?.includes(category)) &&
      [term.name, term.abbreviation, term.description]
        .join("\n")
        .toLowerCase()
        .includes(wanted.toLowerCase()),
  );
  return (
    <Await read={read}>
      {() => (
        <>
          <div className="row">
            <h2 className="grow">{count(terms.length, "term")}</h2>
            <FindField label="Find a term" />
          </div>
          {terms.length === 0 && <Empty icon={BookOpen} title="No terms here" />}
          <ul className="card" aria-label="Terms">
            {terms.slice(0, limit).map((term) => (
              <li key={term.guid} className="hit">
                <div className="grow">
                  <div className="row">
                    <Link className="name" to={paths.term(term.guid)}>
                      {term.name}
                    </Link>
                    {term.abbreviation && <span className="badge">{term.abbreviation}</span>}
                  </div>
                  <p className="clamp">{term.description}</p>
                </div>
                <small>{term.categories?.join(", ")}</small>
              </li>
            ))}
          </ul>
          {terms.length > limit && (
            <button type="button" onClick={() => setLimit(limit * 3)}>
              Show more
            </button>
          )}
        </>
      )}
    </Await>
  );
}

/** Of a glossary, or of one of its categories. */
function Buttons(props: { glossary: Glossary; category: string | null; shown: Described }) {
  const { glossary, category, shown } = props;
  const navigate = useNavigate();
  const path = category ? `${GLOSSARY}/category/${category}` : `${GLOSSARY}/${glossary.guid}`;
  const anchor = { glossaryGuid: glossary.guid };
  const categories = glossary.categories ?? [];
  return (
    <>
      <Action
        icon={Plus}
        label="New term"
        title="New term"
        action="Create"
        write={(fields) =>
          request("POST", `${GLOSSARY}/term`, { body: { ...termIn(fields, categories), anchor } })
        }
      >
        <TermFields categories={categories} chosen={category ? [category] : []} />
      </Action>
      <Action
        icon={FolderPlus}
        label="New category"
        title={`New category in ${shown.name}`}
        action="Create"
        write={(fields) =>
          request("POST", `${GLOSSARY}/category`, {
            body: {
              ...describedIn(fields),
              anchor,
              parentCategory: category ? { categoryGuid: category } : undefined,
            },
          })
        }
      >
        <DescribedFields />
      </Action>
      <Action
        icon={Pencil}
        title={`Edit ${shown.name}`}
        action="Save"
        write={async (fields) => {
          const body = describedIn(fields);
          if (!isUnset(body)) await request("PUT", `${path}/partial`, { body });
        }}
      >
        <DescribedFields of={shown} />
      </Action>
      <Action
        icon={Trash2}
        title={`Delete ${shown.name}`}
        action="Delete"
        isDangerous
        write={async () => {
          await request("DELETE", path);
          navigate(category ? `/glossary/${glossary.guid}` : "/glossary");
        }}
      >
        <p>
          {category
            ? "Its terms stay, and its categories move to the top."
            : "All its terms and categories go with it."}
        </p>
      </Action>
    </>
  );
}

function Contents({ glossary, category }: { glossary: Glossary; category: string | null }) {
  const mayWrite = useHasLevel("write");
  const read = useRead<Described>(`${GLOSSARY}/category/${encodeURIComponent(category ?? "")}`, {
    enabled: category !== null,
  });
  const page = (shown: Described) => (
    <>
      <div className="row wrap">
        <h1 className="grow">{shown.name}</h1>
        {mayWrite && <Buttons glossary={glossary} category={category} shown={shown} />}
      </div>
      <p className="text">{shown.shortDescription}</p>
      <p className="text muted">{shown.longDescription}</p>
      <TermList glossary={glossary} category={category} />
    </>
  );
  return category ? <Await read={read}>{page}</Await> : page(glossary);
}

export function GlossaryPage(): ReactNode {
  const { guid } = useParams();
  const category = useParameters()[0].get("category");
  const navigate = useNavigate();
  const read = useRead<Glossary[]>(GLOSSARY);
  const chosen = read.data?.find((each) => !guid || each.guid === guid);
  useTitle(chosen?.name ?? "Glossary");
  const create = useHasLevel("write") && (
    <Action
      icon={Plus}
      title="New glossary"
      action="Create"
      write={async (fields) => {
        const made = await request<Glossary>("POST", GLOSSARY, { body: describedIn(fields) });
        navigate(`/glossary/${made.guid}`);
      }}
    >
      <DescribedFields />
    </Action>
  );
  return (
    <Await read={read}>
      {(glossaries) => (
        <div className="with-side">
          <aside className="side">
            <Section title="Glossaries" action={create}>
              {glossaries.map((glossary) => (
                <div key={glossary.guid}>
                  <Link
                    className="choice"
                    aria-current={glossary === chosen && !category}
                    to={`/glossary/${glossary.guid}`}
                  >
                    <BookOpen /> <span className="clip">{glossary.name}</span>
                  </Link>
                  {glossary === chosen && <Categories glossary={glossary} chosen={category} />}
                </div>
              ))}
            </Section>
          </aside>
          <div className="page">
            {chosen ? (
              <Contents glossary={chosen} category={category} />
            ) : (
              !read.isFetching && (
                <Empty
                  icon={BookOpen}
                  title={guid ? "There is no such glossary" : "No glossary yet"}
                >
                  <p>A glossary says what words mean, and ties them to tables and columns.</p>
                </Empty>
              )
            )}
          </div>
        </div>
      )}
    </Await>
  );
}
