import { ChevronRight, Link2Off, Pencil, Plus, Trash2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { queryString, request } from "../api/client";
import { useRead, useWrite } from "../api/queries";
import { useHasLevel } from "../api/session";
import { paths, useTitle } from "../ui/address";
import { EntityFinder } from "../ui/EntityFinder";
import { TagChip, TermChip, TypeIcon } from "../ui/entities";
import { count } from "../ui/format";
import { Action, IconButton, InPlace } from "../ui/forms";
import { Hits, useHits } from "../ui/Hits";
import { None, Section } from "../ui/Section";
import { Await, Empty, Problem } from "../ui/states";
import { TermFields, termIn } from "./fields";
import { GLOSSARY, type Glossary, RELATIONS, type Relation, type Term } from "./model";

/** A term is replaced whole, so this starts from what is stored now and not from the page. */
async function update(guid: string, change: (term: Term) => unknown): Promise<void> {
  const path = `${GLOSSARY}/term/${guid}`;
  await request("PUT", path, { body: change(await request<Term>("GET", path)) });
}

function Relations({ term, mayWrite }: { term: Term; mayWrite: boolean }): ReactNode {
  const [adding, setAdding] = useState<Relation | null>(null);
  const relate = useWrite((link: { relation: Relation; termGuid: string; isRelated: boolean }) =>
    update(term.guid, (stored) => {
      const { relation, termGuid, isRelated } = link;
      const others = stored[relation]?.filter((each) => each.termGuid !== termGuid) ?? [];
      return { ...stored, [relation]: isRelated ? [...others, { termGuid }] : others };
    }),
  );
  const links = (Object.keys(RELATIONS) as Relation[]).flatMap(
    (relation) => term[relation]?.map((other) => ({ relation, ...other })) ?? [],
  );
  const add = mayWrite && (
    <IconButton
      icon={Plus}
      label="Relate a term"
      onClick={() => setAdding(adding ? null : "seeAlso")}
    />
  );
  return (
    <Section title="Related terms" action={add}>
      {adding && (
        <InPlace>
          <select
            aria-label="Relation"
            value={adding}
            onChange={(event) => setAdding(event.target.value as Relation)}
          >
            {Object.entries(RELATIONS).map(([relation, label]) => (
              <option key={relation} value={relation}>
                {label}
              </option>
            ))}
          </select>
          <EntityFinder
            label="Find a term"
            typeName="AtlasGlossaryTerm"
            pick={({ guid }) =>
              relate.mutate(
                { relation: adding, termGuid: guid, isRelated: true },
                { onSuccess: () => setAdding(null) },
              )
            }
            cancel={() => setAdding(null)}
          />
        </InPlace>
      )}
      <Problem error={relate.error} />
      {links.map(({ relation, termGuid, displayText = "" }) => (
        <div key={relation + termGuid} className="row reveals">
          <small>{RELATIONS[relation]}</small>
          <TermChip guid={termGuid} name={displayText} />
          <span className="grow" />
          {mayWrite && (
            <IconButton
              icon={X}
              label={`Unrelate ${displayText}`}
              onClick={() => relate.mutate({ relation, termGuid, isRelated: false })}
            />
          )}
        </div>
      ))}
      {links.length === 0 && <None>No related terms.</None>}
    </Section>
  );
}

function Uses({ term }: { term: Term }): ReactNode {
  const found = useHits({ termName: term.qualifiedName, excludeDeletedEntities: true });
  return (
    <Await read={found}>
      {(result) =>
        result.approximateCount === 0 ? (
          <Empty icon={Link2Off} title="It is assigned to nothing">
            <p>Assign it on the page of a table or column.</p>
          </Empty>
        ) : (
          <>
            <h2>Assigned to {count(result.approximateCount, "entity", "entities")}</h2>
            <Hits result={result} />
          </>
        )
      }
    </Await>
  );
}

function Buttons({ term }: { term: Term }): ReactNode {
  const navigate = useNavigate();
  const { glossaryGuid } = term.anchor;
  const glossary = useRead<Glossary>(`${GLOSSARY}/${glossaryGuid}`).data;
  // The form must open with all its fields, since it saves what differs from then.
  if (!glossary) return null;
  const all = glossary.categories ?? [];
  return (
    <>
      <Action
        icon={Pencil}
        label="Edit"
        title={`Edit ${term.name}`}
        action="Save"
        write={(fields) => update(term.guid, (stored) => termIn(fields, all, stored))}
      >
        <TermFields
          term={term}
          categories={all}
          chosen={term.categories?.map((each) => each.categoryGuid) ?? []}
        />
      </Action>
      <Action
        icon={Trash2}
        title={`Delete ${term.name}`}
        action="Delete"
        isDangerous
        write={async () => {
          await request("DELETE", `${GLOSSARY}/term/${term.guid}`);
          navigate(`/glossary/${glossaryGuid}`);
        }}
      />
    </>
  );
}

function Page({ term }: { term: Term }): ReactNode {
  const mayWrite = useHasLevel("write");
  const glossary = `/glossary/${term.anchor.glossaryGuid}`;
  const tags = [...new Set(term.classifications?.map((tag) => tag.typeName))];
  useTitle(term.name);
  return (
    <div className="entity">
      <header className="page-head plain">
        <nav className="row crumbs" aria-label="Containers">
          <Link to="/glossary">Glossary</Link> <ChevronRight />
          <Link to={glossary}>{term.anchor.displayText}</Link>
        </nav>
        <div className="row title">
          <TypeIcon type="AtlasGlossaryTerm" />
          <h1 className="clip">{term.name}</h1>
          {term.abbreviation && <span className="badge">{term.abbreviation}</span>}
          <span className="grow" />
          {mayWrite && <Buttons term={term} />}
        </div>
      </header>
      <div className="with-about">
        <div className="page">
          <p className="text lead">{term.shortDescription}</p>
          <p className="text">{term.longDescription}</p>
          <p className="text muted">
            {[term.usage, term.examples].flat().filter(Boolean).join("\n")}
          </p>
          <Uses term={term} />
        </div>
        <aside className="about">
          <Section title="Categories">
            {term.categories?.map(({ categoryGuid: category, displayText }) => (
              <Link key={category} to={glossary + queryString({ category })}>
                {displayText}
              </Link>
            ))}
            {!term.categories?.length && <None>No categories.</None>}
          </Section>
          <Relations term={term} mayWrite={mayWrite} />
          <Section title="Tags that it passes on">
            <div className="row wrap">
              {tags.map((name) => (
                <TagChip key={name} name={name} />
              ))}
              {tags.length === 0 && <None>No tags.</None>}
            </div>
            <Link to={paths.entity(term.guid, "history")}>Its tags and history</Link>
          </Section>
        </aside>
      </div>
    </div>
  );
}

export function TermPage(): ReactNode {
  const { guid = "" } = useParams();
  const read = useRead<Term>(`${GLOSSARY}/term/${encodeURIComponent(guid)}`);
  return <Await read={read}>{(term) => <Page key={guid} term={term} />}</Await>;
}
