// The side bar of an entity: what people have added to it, which they edit in place.

import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "../api/client";
import { useTypes } from "../api/definitions";
import { type Entity, textOf } from "../api/model";
import { usePrivileges } from "../api/session";
import { time } from "../ui/format";
import { Form, IconButton, InPlace, listed } from "../ui/forms";
import { None, Section } from "../ui/Section";
import { BusinessMetadata } from "./BusinessMetadata";
import { Tags } from "./Tags";
import { Terms } from "./Terms";

function Editable(props: {
  title: string;
  text: string;
  hint?: string;
  isLong?: boolean;
  mayEdit: boolean;
  write: (text: string, before: string) => Promise<unknown>;
  children: ReactNode;
}): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const field = {
    name: "text",
    "aria-label": props.title,
    defaultValue: props.text,
    placeholder: props.hint,
  };
  const label = `Edit ${props.title.toLowerCase()}`;
  return (
    <Section
      title={props.title}
      action={
        props.mayEdit && <IconButton icon={Pencil} label={label} onClick={() => setEditing(true)} />
      }
    >
      {isEditing ? (
        <InPlace>
          <Form
            action="Save"
            write={async (fields) =>
              fields.isChanged("text") && props.write(fields("text").trim(), fields.before("text"))
            }
            close={() => setEditing(false)}
          >
            {props.isLong ? <textarea {...field} /> : <input {...field} />}
          </Form>
        </InPlace>
      ) : (
        props.children
      )}
    </Section>
  );
}

async function changeLabels(path: string, before: string[], after: string[]): Promise<void> {
  const added = after.filter((label) => !before.includes(label));
  const removed = before.filter((label) => !after.includes(label));
  if (added.length > 0) await request("PUT", path, { body: added });
  if (removed.length > 0) await request("DELETE", path, { body: removed });
}

export function About({ entity }: { entity: Entity }): ReactNode {
  const { guid, attributes, labels = [] } = entity;
  const path = `atlas/v2/entity/guid/${guid}`;
  const isAllowed = usePrivileges(guid);
  const may = (privilege: string) => entity.status === "ACTIVE" && isAllowed(privilege);
  const declared = useTypes().attributes(entity.typeName);
  const attribute = (name: string, title: string, fallback = "") =>
    declared.some((each) => each.name === name) && (
      <Editable
        title={title}
        text={textOf(attributes[name])}
        hint={fallback}
        isLong={name === "description"}
        mayEdit={may("entity-update")}
        write={(text) => request("PUT", path, { query: { name }, body: text || null })}
      >
        {attributes[name] || fallback ? (
          <p className="text">{textOf(attributes[name]) || fallback}</p>
        ) : (
          <None>No {name} yet.</None>
        )}
      </Editable>
    );
  return (
    <aside className="about">
      {attribute("description", "Description", textOf(attributes.comment))}
      {attribute("owner", "Owner")}
      <Tags entity={entity} may={may} />
      <Terms guid={guid} may={may} />
      <Editable
        title="Labels"
        text={labels.join(", ")}
        hint="Words, with commas between"
        mayEdit={may("entity-add-label") || may("entity-remove-label")}
        write={(text, before) => changeLabels(`${path}/labels`, listed(before), listed(text))}
      >
        <div className="row wrap">
          {labels.map((label) => (
            <span key={label} className="chip">
              {label}
            </span>
          ))}
          {labels.length === 0 && <None>No labels.</None>}
        </div>
      </Editable>
      <BusinessMetadata entity={entity} mayEdit={may("entity-update-business-metadata")} />
      <section className="stack tight">
        <small>
          Created {time(entity.createTime)} by {entity.createdBy}
        </small>
        <small>
          Changed {time(entity.updateTime)} by {entity.updatedBy}
        </small>
        <small>
          <code>{guid}</code>
        </small>
      </section>
    </aside>
  );
}
