import { Pencil, Search, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { request } from "../api/client";
import {
  type AttributeDef,
  type Definition,
  pathOfType,
  rereadTypes,
  useTypes,
} from "../api/definitions";
import { paths, useParameters } from "../ui/address";
import { count, words } from "../ui/format";
import { Action } from "../ui/forms";
import { Hits, useHits } from "../ui/Hits";
import { Await } from "../ui/states";
import { Table } from "../ui/Table";

/** Such as array<hive_column>, with a link for each defined type in it. */
function TypeName({ name }: { name: string }): ReactNode {
  const types = useTypes();
  return (
    <code>
      {name.split(/([<>,])/).map((part, index) => {
        const category = types.get(part)?.category;
        const path = category === "CLASSIFICATION" ? paths.tag(part) : paths.type(part);
        return category ? (
          <Link key={index} to={path}>
            {part}
          </Link>
        ) : (
          part
        );
      })}
    </code>
  );
}

function Family({ title, names }: { title: string; names?: string[] }): ReactNode {
  if (!names?.length) return null;
  return (
    <div className="row wrap">
      <span className="muted">{title}</span>
      {names.map((name) => (
        <TypeName key={name} name={name} />
      ))}
    </div>
  );
}

function notes({ isOptional, isUnique, options }: AttributeDef): string {
  const appliesTo = options?.applicableEntityTypes?.replace(/[[\]"]/g, "");
  const all = [!isOptional && "required", isUnique && "unique", appliesTo && `on ${appliesTo}`];
  return all.filter(Boolean).join(", ");
}

function Holders({ tag }: { tag: string }): ReactNode {
  const found = useHits({ classification: tag, excludeDeletedEntities: true }, false);
  return (
    <Await read={found}>
      {(result) => (
        <>
          <h2>On {count(result.approximateCount, "entity", "entities")}</h2>
          <Hits result={result} />
        </>
      )}
    </Await>
  );
}

export function TypeView({ type, mayEdit }: { type: Definition; mayEdit: boolean }): ReactNode {
  const types = useTypes();
  const [, change] = useParameters();
  const { name, category } = type;
  const isTag = category === "CLASSIFICATION";
  return (
    <>
      <div className="row wrap">
        <h1 className="clip">{name}</h1>
        <span className="badge">{isTag ? "Tag" : words(category)}</span>
        {type.serviceType && <span className="badge">{type.serviceType}</span>}
        <span className="grow" />
        {(isTag || category === "ENTITY") && (
          <Link
            className="button"
            to={paths.search(isTag ? { tag: name } : { type: name, subtypes: true })}
          >
            <Search /> Find entities
          </Link>
        )}
        {mayEdit && (
          <>
            <button type="button" onClick={() => change({ name, mode: "edit" })}>
              <Pencil /> Edit
            </button>
            <Action
              icon={Trash2}
              title={`Delete ${name}`}
              action="Delete"
              isDangerous
              write={async () => {
                await request("DELETE", pathOfType(name));
                await rereadTypes();
                change({ name: null });
              }}
            >
              <p>That works only while nothing uses it.</p>
            </Action>
          </>
        )}
      </div>
      <p className="text lead">{type.description}</p>
      <Family title="Extends" names={type.superTypes} />
      <Family title="Extended by" names={type.subTypes} />
      <Family title="Only for" names={type.entityTypes} />
      <Table
        title="Attributes"
        headings={["Name", "Type", "Notes", "Description", "From"]}
        rows={types
          .ancestry(name)
          .flatMap((declarer) =>
            (declarer.attributeDefs ?? []).map((each) => [
              each.name,
              <TypeName key="type" name={each.typeName} />,
              notes(each),
              each.description,
              declarer !== type && <TypeName key="from" name={declarer.name} />,
            ]),
          )}
      />
      <Table
        title="Relationships"
        headings={["Name", "Leads to", "Relationship type"]}
        rows={(type.relationshipAttributeDefs ?? []).map((each) => [
          each.name,
          <TypeName key="type" name={each.typeName} />,
          <TypeName key="by" name={each.relationshipTypeName ?? ""} />,
        ])}
      />
      <Table
        title="Ends"
        headings={["Attribute", "Of", "Cardinality", "Role"]}
        rows={[type.endDef1 ?? [], type.endDef2 ?? []]
          .flat()
          .map((end) => [
            end.name,
            <TypeName key="type" name={end.type} />,
            end.cardinality,
            end.isContainer && "container",
          ])}
      />
      {type.relationshipCategory && (
        <p className="muted">
          {words(type.relationshipCategory)}. Tags flow:{" "}
          {words(type.propagateTags ?? "NONE").toLowerCase()}.
        </p>
      )}
      <Table
        title="Values"
        headings={["Value", "Ordinal", "Description"]}
        rows={(type.elementDefs ?? []).map((each) => [each.value, each.ordinal, each.description])}
      />
      {isTag && <Holders tag={name} />}
    </>
  );
}
