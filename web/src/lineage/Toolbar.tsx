import { List, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { inOrder, useColumns } from "../api/columns";
import { useTypes } from "../api/definitions";
import { type Entity, nameOf, rowOf } from "../api/model";
import { useParameters } from "../ui/address";
import { localTime } from "../ui/format";

export const DEFAULT_DEPTH = 3;

function Choice(props: {
  label: string;
  value: string;
  options: [value: string, text: string][];
  choose: (value: string) => void;
}): ReactNode {
  const isOffered = props.options.some(([value]) => value === props.value);
  return (
    <label className="row muted">
      {props.label}
      <select value={props.value} onChange={(event) => props.choose(event.target.value)}>
        {[...props.options, ...(isOffered ? [] : [[props.value, props.value]])].map(
          ([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ),
        )}
      </select>
    </label>
  );
}

/** `tags` are those that the graph has. */
export function Toolbar({ entity, tags }: { entity: Entity; tags: string[] }): ReactNode {
  const [address, change] = useParameters();
  const columns = inOrder(useColumns(entity, useTypes().columns(entity.typeName)).data);
  const isList = address.has("impact");
  const at = address.get("at");
  const same = (text: string): [string, string] => [text, text];
  return (
    <div className="toolbar row wrap">
      <div className="segments">
        <button type="button" aria-pressed={!isList} onClick={() => change({ impact: null })}>
          <Waypoints /> Graph
        </button>
        <button
          type="button"
          aria-pressed={isList}
          onClick={() => change({ impact: "downstream" })}
        >
          <List /> Impact
        </button>
      </div>
      {columns.length > 0 && (
        <Choice
          label="Column"
          value={address.get("column") ?? ""}
          options={[
            ["", "Whole table"],
            ...columns.map((c): [string, string] => [c.guid, nameOf(rowOf(c))]),
          ]}
          choose={(column) => change({ column, expand: null, fold: null })}
        />
      )}
      {!isList && (
        <>
          <Choice
            label="Depth"
            value={address.get("depth") ?? String(DEFAULT_DEPTH)}
            options={["1", "2", "3", "5", "10", "25"].map(same)}
            choose={(depth) => change({ depth })}
          />
          <Choice
            label="Highlight"
            value={address.get("tag") ?? ""}
            options={[["", "No tag"], ...tags.map(same)]}
            choose={(tag) => change({ tag })}
          />
        </>
      )}
      <span className="grow" />
      <label className="row muted">
        As of
        <input
          // It is left to itself, since a time that is half typed has no value.
          ref={(field) => {
            if (field && field !== document.activeElement) field.value = at ? localTime(+at) : "";
          }}
          type="datetime-local"
          step={1}
          onChange={({ target }) =>
            change({ at: new Date(target.value).getTime() || null }, { replace: at !== null })
          }
        />
      </label>
      {at && (
        <button type="button" onClick={() => change({ at: null })}>
          Back to now
        </button>
      )}
    </div>
  );
}
