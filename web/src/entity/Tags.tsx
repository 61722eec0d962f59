import { CircleHelp, Pencil, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { request } from "../api/client";
import { useTypes } from "../api/definitions";
import type { Classification, Entity } from "../api/model";
import { useRead } from "../api/queries";
import { paths, useParameters } from "../ui/address";
import { AttributeFields, changedValues } from "../ui/attributes";
import { HIDDEN, TagChip } from "../ui/entities";
import { Action, Dialog, Field, type Fields } from "../ui/forms";
import { None, Section } from "../ui/Section";
import { Await } from "../ui/states";
import { Facts } from "../ui/Value";

interface Reason {
  source_guid: string;
  source_qualified_name: string | null;
  source_status: string;
  is_direct: boolean;
  route: (string | null)[] | null;
  route_guids: string[] | null;
}

function Route({ reason }: { reason: Reason }): ReactNode {
  const source = reason.source_qualified_name ?? reason.route?.[0] ?? "an unknown entity";
  if (reason.is_direct) return <p>It was put on this entity itself.</p>;
  if (!reason.route) {
    return (
      <p>
        It came from <b>{source}</b>, which{" "}
        {reason.source_status === "ACTIVE" ? "no longer leads here" : "is gone"}. A tag stays where
        data has flowed.
      </p>
    );
  }
  return (
    <>
      <p>
        It was put on <b>{source}</b>, and flowed here:
      </p>
      <ol className="route">
        {reason.route_guids?.map((guid, step) => {
          const name = reason.route?.[step] ?? guid;
          return (
            <li key={guid}>
              {name === HIDDEN ? name : <Link to={paths.entity(guid)}>{name}</Link>}
            </li>
          );
        })}
      </ol>
    </>
  );
}

function Why({ entity, tag, close }: { entity: Entity; tag: string; close: () => void }) {
  const { guid, typeName, classifications } = entity;
  const types = useTypes();
  const reasons = useRead<Reason[]>(`metagraph/entity/${guid}/why`, { query: { tag } });
  const valuesFrom = (source: string) =>
    classifications?.find((each) => each.typeName === tag && each.entityGuid === source)
      ?.attributes;
  return (
    <Dialog title={`Why is ${tag} here?`} close={close}>
      <div className="stack">
        <Await read={reasons}>
          {(all) =>
            all.length === 0 ? (
              <None>It is not here any more.</None>
            ) : (
              all.map((reason) => (
                <div key={reason.source_guid} className="stack tight">
                  <Route reason={reason} />
                  <Facts
                    values={valuesFrom(reason.source_guid) ?? {}}
                    declared={types.attributes(tag)}
                  />
                </div>
              ))
            )
          }
        </Await>
        {types.hasLineage(typeName) && (
          <Link to={paths.entity(guid, "lineage", { tag })}>Show its flow in the lineage</Link>
        )}
      </div>
    </Dialog>
  );
}

function Propagates({ isOn }: { isOn: boolean }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" name="propagate" defaultChecked={isOn} /> Let it follow the lineage
    </label>
  );
}

function AddTag({ entity, own }: { entity: Entity; own: Map<string, unknown> }): ReactNode {
  const types = useTypes();
  const [chosen, choose] = useState("");
  const offered = types.of("CLASSIFICATION").filter((tag) => !own.has(tag.name));
  const name = offered.some((tag) => tag.name === chosen) ? chosen : "";
  const attributes = types.attributes(name);
  return (
    <Action
      icon={Plus}
      title="Add a tag"
      action="Add"
      write={(fields) =>
        request("POST", `atlas/v2/entity/guid/${entity.guid}/classifications`, {
          body: [
            {
              typeName: name,
              attributes: changedValues(attributes, fields),
              propagate: fields("propagate") === "on",
            },
          ],
        })
      }
    >
      <Field
        label="Tag"
        hint={offered.length > 0 ? types.get(name)?.description : "Define one under Tags first."}
      >
        <select value={name} onChange={(event) => choose(event.target.value)} required>
          <option value="" />
          {offered.map((tag) => (
            <option key={tag.name} value={tag.name}>
              {tag.name}
            </option>
          ))}
        </select>
      </Field>
      <AttributeFields key={name} attributes={attributes} />
      <Propagates isOn />
    </Action>
  );
}

function EditTag({ guid, tag }: { guid: string; tag: Classification }): ReactNode {
  const attributes = useTypes().attributes(tag.typeName);
  const path = `atlas/v2/entity/guid/${guid}/classification`;
  const write = async (fields: Fields) => {
    const stored = await request<Classification>(
      "GET",
      `${path}/${encodeURIComponent(tag.typeName)}`,
    );
    const values = { ...stored.attributes, ...changedValues(attributes, fields) };
    const propagate = fields.isChanged("propagate")
      ? fields("propagate") === "on"
      : stored.propagate;
    await request("PUT", `${path}s`, { body: [{ ...stored, attributes: values, propagate }] });
  };
  return (
    <Action icon={Pencil} title={`Edit ${tag.typeName}`} action="Save" write={write}>
      <AttributeFields attributes={attributes} values={tag.attributes} />
      <Propagates isOn={tag.propagate} />
    </Action>
  );
}

export function Tags(props: { entity: Entity; may: (privilege: string) => boolean }): ReactNode {
  const { entity, may } = props;
  const [address, change] = useParameters();
  const explained = address.get("why");
  const tags = entity.classifications ?? [];
  const own = new Map(
    tags.filter((tag) => tag.entityGuid === entity.guid).map((tag) => [tag.typeName, tag]),
  );
  const path = `atlas/v2/entity/guid/${entity.guid}/classification`;
  return (
    <Section
      title="Tags"
      action={may("entity-add-classification") && <AddTag entity={entity} own={own} />}
    >
      {[...new Set(tags.map((tag) => tag.typeName))].map((name) => (
        <div key={name} className="row reveals">
          <TagChip name={name} />
          <small className="grow">{!own.has(name) && "inherited"}</small>
          {own.has(name) && may("entity-update-classification") && (
            <EditTag guid={entity.guid} tag={own.get(name) as Classification} />
          )}
          {own.has(name) && may("entity-remove-classification") && (
            <Action
              icon={X}
              title={`Remove ${name}`}
              action="Remove"
              isDangerous
              write={() => request("DELETE", `${path}/${encodeURIComponent(name)}`)}
            >
              <p>The copies that came from here go with it.</p>
            </Action>
          )}
          <button
            type="button"
            className="link"
            aria-label={`Why is ${name} here?`}
            onClick={() => change({ why: name })}
          >
            <CircleHelp /> Why?
          </button>
        </div>
      ))}
      {tags.length === 0 && <None>No tags.</None>}
      {explained && (
        <Why
          entity={entity}
          tag={explained}
          close={() => change({ why: null }, { replace: true })}
        />
      )}
    </Section>
  );
}
