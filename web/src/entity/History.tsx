import { diffWordsWithSpace } from "diff";
import { History as HistoryIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTypes } from "../api/definitions";
import type { Classification, Entity, Values } from "../api/model";
import { useRead } from "../api/queries";
import { TagChip } from "../ui/entities";
import { time, words } from "../ui/format";
import { Await, Empty } from "../ui/states";
import { isUnset, Value } from "../ui/Value";

interface Event {
  change_id: number;
  changed_at: string;
  actor: string;
  actor_label: string | null;
  action: string;
  type_name: string;
  tag: string | null;
  old_values: Values | null;
  new_values: Values | null;
  has_more: boolean;
}

const HEADLINES: Record<string, string> = {
  ENTITY_CREATE: "Created",
  ENTITY_UPDATE: "Changed",
  ENTITY_DELETE: "Deleted",
  ENTITY_IMPORT_CREATE: "Imported",
  ENTITY_IMPORT_UPDATE: "Changed by an import",
  ENTITY_IMPORT_DELETE: "Deleted by an import",
  LABEL_ADD: "Labelled",
  LABEL_DELETE: "Labels removed",
  BUSINESS_ATTRIBUTE_UPDATE: "Business metadata changed",
  CLASSIFICATION_ADD: "Tagged",
  CLASSIFICATION_UPDATE: "Tag changed",
  CLASSIFICATION_DELETE: "Untagged",
  PROPAGATED_CLASSIFICATION_ADD: "Inherited",
  PROPAGATED_CLASSIFICATION_UPDATE: "Inherited tag changed",
  PROPAGATED_CLASSIFICATION_DELETE: "No longer inherits",
  TERM_ADD: "Term assigned",
  TERM_DELETE: "Term unassigned",
};

/** The values of one side of an event, each under the name by which users know it. */
function fieldsIn(side: Values | null): Map<string, unknown> {
  const members = (value: unknown, prefix = "") =>
    Object.entries(value ?? {}).map(([name, each]): [string, unknown] => [prefix + name, each]);
  return new Map(
    members(side).flatMap(([part, value]) => {
      if (part === "attributes" || part === "relationshipAttributes") return members(value);
      if (part === "customAttributes") return members(value, "custom: ");
      if (part === "businessAttributes") {
        return members(value).flatMap(([type, values]) => members(values, `${type}.`));
      }
      if (part !== "classifications") return [[part, value]];
      return ((value ?? []) as Classification[]).flatMap((tag) =>
        members(
          { ...tag.attributes, ...(!tag.propagate && { propagates: false }) },
          `${tag.typeName}.`,
        ),
      );
    }),
  );
}

function Difference(props: { before: unknown; after: unknown; type?: string }): ReactNode {
  const { before, after, type } = props;
  const areTexts = typeof before === "string" && typeof after === "string";
  const parts = areTexts && diffWordsWithSpace(before, after, { maxEditLength: 200 });
  if (parts) {
    return (
      <span className="text">
        {parts.map(({ value, added, removed }, index) => {
          const Part = added ? "ins" : removed ? "del" : "span";
          return <Part key={index}>{value}</Part>;
        })}
      </span>
    );
  }
  return (
    <div className="row wrap top">
      {!isUnset(before, type) && (
        <del>
          <Value value={before} type={type} />
        </del>
      )}
      {!isUnset(after, type) && (
        <ins>
          <Value value={after} type={type} />
        </ins>
      )}
    </div>
  );
}

function Entry({ event }: { event: Event }): ReactNode {
  const declared = useTypes().attributes(event.type_name);
  const typeOf = (name: string) => declared.find((each) => each.name === name)?.typeName;
  const [before, after] = [fieldsIn(event.old_values), fieldsIn(event.new_values)];
  const texts = (name: string) =>
    [before.get(name), after.get(name)].map((each) =>
      isUnset(each, typeOf(name)) ? "" : JSON.stringify(each),
    );
  const names = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => new Set(texts(name)).size > 1,
  );
  return (
    <li className="stack tight">
      <div className="row wrap">
        <b>{HEADLINES[event.action] ?? words(event.action)}</b>
        {event.tag && <TagChip name={event.tag} />}
        <span className="muted grow">
          by {event.actor}
          {event.actor_label && ` (${event.actor_label})`}
        </span>
        <small title={`Change ${event.change_id}`}>{time(event.changed_at)}</small>
      </div>
      {names.length > 0 && (
        <dl className="card lined facts">
          {names.sort().map((name) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <Difference before={before.get(name)} after={after.get(name)} type={typeOf(name)} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </li>
  );
}

export function History({ entity }: { entity: Entity }): ReactNode {
  const [limit, setLimit] = useState(30);
  const read = useRead<Event[]>(`metagraph/entity/${entity.guid}/history`, {
    query: { limit },
    keepsPrevious: true,
  });
  if (read.data?.length === 0) {
    return <Empty icon={HistoryIcon} title="Its changes are older than the log keeps" />;
  }
  return (
    <Await read={read}>
      {(events) => (
        <>
          <ol className="timeline" aria-label="History">
            {events.map((event, index) => (
              <Entry key={index} event={event} />
            ))}
          </ol>
          {events.at(-1)?.has_more &&
            (events.length < limit && !read.isPlaceholderData ? (
              <p className="muted">Earlier changes are older than the log keeps.</p>
            ) : (
              <button type="button" onClick={() => setLimit(limit * 3)}>
                Show earlier changes
              </button>
            ))}
        </>
      )}
    </Await>
  );
}
