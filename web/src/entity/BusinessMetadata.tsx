import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../api/client";
import { useTypes } from "../api/definitions";
import type { Entity } from "../api/model";
import { AttributeFields, changedValues } from "../ui/attributes";
import { Action, type Fields } from "../ui/forms";
import { None, Section } from "../ui/Section";
import { Facts, isUnset } from "../ui/Value";

export function BusinessMetadata(props: { entity: Entity; mayEdit: boolean }): ReactNode {
  const { guid, typeName, businessAttributes } = props.entity;
  const path = `atlas/v2/entity/guid/${guid}/businessmetadata`;
  const groups = useTypes().get(typeName)?.businessAttributeDefs ?? {};
  return Object.entries(groups).map(([name, attributes]) => {
    const values = businessAttributes?.[name] ?? {};
    // Setting null would give a number its default, so emptied fields are removed.
    const write = async (fields: Fields) => {
      const changed = Object.entries(changedValues(attributes, fields));
      for (const method of ["POST", "DELETE"]) {
        const part = changed.filter(([, value]) => (value === null) === (method === "DELETE"));
        if (part.length === 0) continue;
        await request(method, path, { body: { [name]: Object.fromEntries(part) } });
      }
    };
    const edit = props.mayEdit && (
      <Action icon={Pencil} title={`Edit ${name}`} action="Save" write={write}>
        <AttributeFields attributes={attributes} values={values} />
      </Action>
    );
    return (
      <Section key={name} title={name} action={edit}>
        {isUnset(values) ? (
          <None>Not filled in.</None>
        ) : (
          <Facts values={values} declared={attributes} />
        )}
      </Section>
    );
  });
}
