// Fields for the values of attributes, as of a tag or of business metadata.

import type { ReactNode } from "react";
import { type AttributeDef, useTypes } from "../api/definitions";
import type { Values } from "../api/model";
import { localTime } from "./format";
import { Field, type Fields } from "./forms";

function isJson({ typeName }: AttributeDef): boolean {
  return typeName.includes("<");
}

function textFor(attribute: AttributeDef, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (attribute.typeName === "date") return localTime(Number(value));
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Numbers go as text, which the server reads without losing digits. */
function valueFor(attribute: AttributeDef, text: string): unknown {
  if (text === "") return null;
  if (attribute.typeName === "date") return new Date(text).getTime();
  if (!isJson(attribute) && (attribute.typeName === "string" || !text.startsWith("{"))) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`The value of ${attribute.name} is not JSON, such as ["a", "b"].`);
  }
}

export function AttributeFields(props: { attributes: AttributeDef[]; values?: Values }): ReactNode {
  const types = useTypes();
  return props.attributes.map((attribute) => {
    const { name, typeName, isOptional, description } = attribute;
    const choices =
      typeName === "boolean"
        ? ["true", "false"]
        : types.get(typeName)?.elementDefs?.map((element) => element.value);
    const shared = {
      name: `attribute:${name}`,
      required: !isOptional,
      defaultValue: textFor(attribute, props.values?.[name]),
    };
    return (
      <Field key={name} label={name} hint={description}>
        {choices ? (
          <select {...shared}>
            {[...new Set(["", shared.defaultValue, ...choices])].map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : typeName === "date" ? (
          <input {...shared} type="datetime-local" step={1} />
        ) : (
          <input {...shared} placeholder={isJson(attribute) ? `${typeName}, as JSON` : typeName} />
        )}
      </Field>
    );
  });
}

/** The attributes whose fields were changed. One that was emptied is null. */
export function changedValues(attributes: AttributeDef[], fields: Fields): Values {
  return Object.fromEntries(
    attributes
      .filter(({ name }) => fields.isChanged(`attribute:${name}`))
      .map((each) => [each.name, valueFor(each, fields(`attribute:${each.name}`))]),
  );
}
