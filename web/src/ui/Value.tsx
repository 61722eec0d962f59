import type { ReactNode } from "react";
import type { AttributeDef } from "../api/definitions";
import { type EntityRow, type Header, rowOf, textOf, type Values } from "../api/model";
import { useRead } from "../api/queries";
import { EntityLink } from "./entities";
import { count, time } from "./format";

const MOST_ELEMENTS = 50;

/** Atlas gives a date that was not sent the value 0. */
export function isUnset(value: unknown, type?: string): boolean {
  if (typeof value === "object") return value === null || Object.keys(value).length === 0;
  return value === undefined || value === "" || (value === 0 && type === "date");
}

function referenceIn(value: Values): EntityRow | undefined {
  if (typeof value.guid !== "string" || typeof value.typeName !== "string") return undefined;
  if (!/^[0-9a-f-]{36}$/.test(value.guid)) return undefined;
  const unique = value.uniqueAttributes as Values | undefined;
  return {
    guid: value.guid,
    type_name: value.typeName,
    name: textOf(value.displayText),
    qualified_name: textOf(unique?.qualifiedName ?? value.qualifiedName),
  };
}

/** Some references have only a guid. */
function Reference({ to }: { to: EntityRow }): ReactNode {
  const enabled = !to.name && !to.qualified_name;
  const { data } = useRead<Header>(`atlas/v2/entity/guid/${to.guid}/header`, { enabled });
  return <EntityLink entity={data && enabled ? rowOf(data) : to} />;
}

/** Any value of an attribute. `type` is the attribute's, if that is known. */
export function Value({ value, type }: { value: unknown; type?: string }): ReactNode {
  if (isUnset(value)) return <span className="muted">—</span>;
  if (Array.isArray(value)) {
    return (
      <ul className="values">
        {value.slice(0, MOST_ELEMENTS).map((element, index) => (
          <li key={index}>
            <Value value={element} type={type?.match(/^array<(.*)>$/)?.[1]} />
          </li>
        ))}
        {value.length > MOST_ELEMENTS && (
          <li className="muted">and {count(value.length - MOST_ELEMENTS, "other")}</li>
        )}
      </ul>
    );
  }
  if (typeof value === "object") {
    const members = value as Values;
    const reference = referenceIn(members);
    if (reference) return <Reference to={reference} />;
    const isStruct = typeof members.typeName === "string" && !isUnset(members.attributes);
    return <Facts values={isStruct ? (members.attributes as Values) : members} />;
  }
  if (type === "date") return time(Number(value));
  const text = String(value);
  return text.includes("\n") ? <pre>{text}</pre> : <span className="text">{text}</span>;
}

/** Names beside their values, by name. Those that are not set are left out. */
export function Facts(props: { values: Values; declared?: AttributeDef[] }): ReactNode {
  const typeOf = (name: string) => props.declared?.find((each) => each.name === name)?.typeName;
  const set = Object.entries(props.values).filter(([name, value]) => !isUnset(value, typeOf(name)));
  return (
    <dl className="facts">
      {set
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <Value value={value} type={typeOf(name)} />
            </dd>
          </div>
        ))}
    </dl>
  );
}
