// The usual parts of a definition. It leaves alone whatever it has no field for.

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type AttributeDef, type Definition, type EndDef, useTypes } from "../api/definitions";
import { Field, IconButton, listed } from "../ui/forms";
import { type Finding, Findings } from "./Findings";

const PRIMITIVES = [
  "string",
  "boolean",
  "int",
  "long",
  "double",
  "date",
  "array<string>",
  "map<string,string>",
];

function Text(props: {
  label: string;
  value?: string;
  set: (value: string) => void;
  list?: string;
  isFixed?: boolean;
}): ReactNode {
  return (
    <Field label={props.label}>
      <input
        value={props.value ?? ""}
        list={props.list}
        readOnly={props.isFixed}
        onChange={(event) => props.set(event.target.value)}
      />
    </Field>
  );
}

/** It keeps its own text, or a comma would vanish as it is typed. */
function Names(props: { label: string; names?: string[]; set: (names: string[]) => void }) {
  const [typed, setTyped] = useState("");
  const stored = props.names?.join(", ") ?? "";
  return (
    <Text
      label={props.label}
      list="type-names"
      value={listed(typed).join(", ") === stored ? typed : stored}
      set={(text) => {
        setTyped(text);
        props.set(listed(text));
      }}
    />
  );
}

function Choice(props: {
  label: string;
  value?: string;
  among: string[];
  set: (value: string) => void;
}) {
  return (
    <Field label={props.label}>
      <select value={props.value} onChange={(event) => props.set(event.target.value)}>
        {props.among.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </Field>
  );
}

function Check(props: { label: string; isOn?: boolean; set: (isOn: boolean) => void }) {
  return (
    <label className="row check">
      <input
        type="checkbox"
        checked={props.isOn ?? false}
        onChange={(e) => props.set(e.target.checked)}
      />
      {props.label}
    </label>
  );
}

/** A list of which rows can be added, changed and removed. */
function Rows<Item>(props: {
  noun: string;
  items?: Item[];
  set: (items: Item[]) => void;
  blank: Item;
  fields: (item: Item, set: (changes: Partial<Item>) => void) => ReactNode;
  findings: (item: Item) => Finding[];
}): ReactNode {
  const items = props.items ?? [];
  return (
    <>
      {items.map((item, index) => (
        <fieldset
          key={index}
          className="card padded stack tight"
          aria-label={`${props.noun} ${index + 1}`}
        >
          <div className="row wrap fields">
            {props.fields(item, (changes) => props.set(items.with(index, { ...item, ...changes })))}
            <IconButton
              icon={X}
              label={`Remove this ${props.noun}`}
              onClick={() => props.set(items.toSpliced(index, 1))}
            />
          </div>
          <Findings findings={props.findings(item)} />
        </fieldset>
      ))}
      <button type="button" className="start" onClick={() => props.set([...items, props.blank])}>
        <Plus /> Add {props.noun}
      </button>
    </>
  );
}

function AttributeFields(props: {
  attribute: AttributeDef;
  set: (changes: Partial<AttributeDef>) => void;
  isBusiness: boolean;
}): ReactNode {
  const { attribute, set } = props;
  const setType = (typeName: string) => {
    const many = attribute.cardinality === "SET" ? "SET" : "LIST";
    set({ typeName, cardinality: typeName.startsWith("array<") ? many : "SINGLE" });
  };
  return (
    <>
      <Text label="Name" value={attribute.name} set={(name) => set({ name })} />
      <Text label="Type" list="type-names" value={attribute.typeName} set={setType} />
      {props.isBusiness && (
        <Names
          label="Applies to"
          names={JSON.parse(attribute.options?.applicableEntityTypes ?? "[]")}
          set={(names) =>
            set({ options: { ...attribute.options, applicableEntityTypes: JSON.stringify(names) } })
          }
        />
      )}
      <Text
        label="Description"
        value={attribute.description}
        set={(description) => set({ description })}
      />
      <Check
        label="Required"
        isOn={!attribute.isOptional}
        set={(isOn) => set({ isOptional: !isOn })}
      />
    </>
  );
}

function EndFields({
  title,
  end,
  set,
}: {
  title: string;
  end: EndDef;
  set: (end: EndDef) => void;
}) {
  return (
    <fieldset className="card padded row wrap fields" aria-label={title}>
      <Text
        label={title}
        list="type-names"
        value={end.type}
        set={(type) => set({ ...end, type })}
      />
      <Text label="Its attribute" value={end.name} set={(name) => set({ ...end, name })} />
      <Choice
        label="Cardinality"
        among={["SINGLE", "SET"]}
        value={end.cardinality}
        set={(cardinality) => set({ ...end, cardinality })}
      />
      <Check
        label="Container"
        isOn={end.isContainer}
        set={(isContainer) => set({ ...end, isContainer })}
      />
    </fieldset>
  );
}

export function TypeForm(props: {
  draft: Definition;
  setDraft: (draft: Definition) => void;
  isNew: boolean;
  findings: Finding[];
}): ReactNode {
  const { draft, findings } = props;
  const { category } = draft;
  const set = (changes: Partial<Definition>) => props.setDraft({ ...draft, ...changes });
  const isBusiness = category === "BUSINESS_METADATA";
  const isAbout = (finding: Finding, name: string) =>
    finding.type_name === draft.name && finding.attribute === name;
  const names = draft.attributeDefs?.map((each) => each.name) ?? [];
  const known = useTypes().of("ENTITY", "CLASSIFICATION", "STRUCT", "ENUM");
  return (
    <>
      <datalist id="type-names">
        {[...PRIMITIVES, ...known.slice(0, 2000).map((type) => type.name)].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="row wrap fields">
        <Text
          label="Name"
          value={draft.name}
          isFixed={!props.isNew}
          set={(name) => set({ name })}
        />
        {(category === "ENTITY" || category === "CLASSIFICATION") && (
          <Names
            label="Extends"
            names={draft.superTypes}
            set={(superTypes) => set({ superTypes })}
          />
        )}
        {category === "CLASSIFICATION" && (
          <Names
            label="Only for"
            names={draft.entityTypes}
            set={(entityTypes) => set({ entityTypes })}
          />
        )}
        {category === "RELATIONSHIP" && (
          <>
            <Choice
              label="Category"
              among={["ASSOCIATION", "AGGREGATION", "COMPOSITION"]}
              value={draft.relationshipCategory}
              set={(relationshipCategory) => set({ relationshipCategory })}
            />
            <Choice
              label="Tags flow"
              among={["NONE", "ONE_TO_TWO", "TWO_TO_ONE", "BOTH"]}
              value={draft.propagateTags}
              set={(propagateTags) => set({ propagateTags })}
            />
          </>
        )}
      </div>
      <Field label="Description">
        <textarea
          value={draft.description ?? ""}
          onChange={(event) => set({ description: event.target.value })}
        />
      </Field>
      {draft.endDef1 && (
        <EndFields title="First type" end={draft.endDef1} set={(endDef1) => set({ endDef1 })} />
      )}
      {draft.endDef2 && (
        <EndFields title="Second type" end={draft.endDef2} set={(endDef2) => set({ endDef2 })} />
      )}
      <Findings findings={findings.filter((each) => !names.some((name) => isAbout(each, name)))} />
      {category === "ENUM" ? (
        <Rows
          noun="value"
          items={draft.elementDefs}
          set={(elementDefs) => set({ elementDefs })}
          blank={{
            value: "",
            ordinal: Math.max(0, ...(draft.elementDefs ?? []).map((each) => each.ordinal ?? 0)) + 1,
          }}
          findings={() => []}
          fields={(element, change) => (
            <>
              <Text label="Value" value={element.value} set={(value) => change({ value })} />
              <Text
                label="Description"
                value={element.description}
                set={(description) => change({ description })}
              />
            </>
          )}
        />
      ) : (
        <Rows<AttributeDef>
          noun="attribute"
          items={draft.attributeDefs}
          set={(attributeDefs) => set({ attributeDefs })}
          blank={{
            name: "",
            typeName: "string",
            isOptional: true,
            ...(isBusiness && {
              options: { applicableEntityTypes: '["DataSet"]', maxStrLength: "1000" },
            }),
          }}
          findings={({ name }) => findings.filter((each) => isAbout(each, name))}
          fields={(attribute, change) => (
            <AttributeFields attribute={attribute} set={change} isBusiness={isBusiness} />
          )}
        />
      )}
    </>
  );
}
