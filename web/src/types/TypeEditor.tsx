// Edits one definition, as a form or as JSON, and shows what validate_types says of it meanwhile.

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { request } from "../api/client";
import { type Category, type Definition, LISTS, pathOfType, rereadTypes } from "../api/definitions";
import { DEFINITIONS, useRead, useWrite } from "../api/queries";
import { useParameters, useSettled } from "../ui/address";
import { words } from "../ui/format";
import { Field } from "../ui/forms";
import { Await, Problem } from "../ui/states";
import { type Finding, Findings } from "./Findings";
import { TypeForm } from "./TypeForm";

/** The server works these out or keeps them itself. */
const DERIVED = [
  ...["guid", "version", "createdBy", "createTime", "updatedBy", "updateTime", "subTypes"],
  ...["relationshipAttributeDefs", "businessAttributeDefs"],
];

function blank(category: Category): Definition {
  const end = { type: "", name: "", cardinality: "SET" };
  const ends = {
    relationshipCategory: "ASSOCIATION",
    propagateTags: "NONE",
    endDef1: end,
    endDef2: end,
  };
  return {
    category,
    name: "",
    ...(category === "ENTITY" && { superTypes: ["DataSet"] }),
    ...(category === "RELATIONSHIP" && ends),
  };
}

function editable(stored: Definition): Definition {
  const members = Object.entries(stored).filter(([name]) => !DERIVED.includes(name));
  return Object.fromEntries(members) as unknown as Definition;
}

function parsed(json: string): { definition?: Definition; error: Error | null } {
  try {
    return { definition: JSON.parse(json), error: null };
  } catch (error) {
    return { error: error as Error };
  }
}

function readStored(name: string): Promise<Definition> {
  return request("GET", pathOfType(name));
}

/** A definition is replaced whole, so the editor starts from what is stored now. */
export function StoredTypeEditor({ name }: { name: string }): ReactNode {
  const read = useQuery({
    queryKey: [DEFINITIONS, name],
    queryFn: () => readStored(name),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Await read={read}>
      {(stored) => <TypeEditor stored={stored} categories={[stored.category]} />}
    </Await>
  );
}

async function checkReplaceable(stored: Definition, edited?: Definition): Promise<void> {
  if (edited?.name !== stored.name) throw new Error(`${stored.name} cannot be renamed.`);
  if ((await readStored(stored.name)).version !== stored.version) {
    throw new Error(
      `Someone has changed ${stored.name} meanwhile. Copy your edits, and open it again.`,
    );
  }
}

export function TypeEditor(props: { stored?: Definition; categories: Category[] }): ReactNode {
  const { stored, categories } = props;
  const [, change] = useParameters();
  const [draft, setDraft] = useState(stored ? editable(stored) : blank(categories[0] ?? "ENTITY"));
  // Null while the form is shown.
  const [json, setJson] = useState<string | null>(null);
  const text = json ?? JSON.stringify(draft);
  const documentOf = (definition?: Definition) => ({ [LISTS[draft.category]]: [definition] });

  const { definition, error: syntaxError } = parsed(text);
  const settled = parsed(useSettled(text, 250)).definition;
  const check = useRead<Finding[]>("metagraph/types/problems", {
    body: documentOf(settled),
    enabled: Boolean(settled?.name),
    keepsPrevious: true,
  });
  const findings = (definition?.name && check.data) || [];
  const save = useWrite(async () => {
    if (stored) await checkReplaceable(stored, definition);
    await request(stored ? "PUT" : "POST", DEFINITIONS, { body: documentOf(definition) });
    await rereadTypes();
    change({ name: definition?.name, mode: null });
  });
  // The form cannot show whatever JSON may hold, so it takes only what the server could read.
  const isSound =
    definition &&
    !check.isFetching &&
    !check.error &&
    settled?.name === definition.name &&
    findings.every((each) => each.severity !== "error");
  const mayLeaveJson = isSound || json === JSON.stringify(draft, null, 2);

  return (
    <form
      className="stack editor"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <div className="row">
        <h1 className="grow clip">
          {stored
            ? `Edit ${stored.name}`
            : draft.category === "CLASSIFICATION"
              ? "New tag"
              : "New type"}
        </h1>
        <div className="segments">
          <button
            type="button"
            aria-pressed={json === null}
            disabled={json !== null && !mayLeaveJson}
            onClick={() => {
              setDraft({ ...(definition ?? draft), category: draft.category });
              setJson(null);
            }}
          >
            Form
          </button>
          <button
            type="button"
            aria-pressed={json !== null}
            onClick={() => setJson(json ?? JSON.stringify(draft, null, 2))}
          >
            JSON
          </button>
        </div>
      </div>
      {json === null ? (
        <>
          {categories.length > 1 && (
            <Field label="Kind">
              <select
                value={draft.category}
                onChange={({ target }) =>
                  setDraft({
                    ...blank(target.value as Category),
                    name: draft.name,
                    description: draft.description,
                  })
                }
              >
                {categories.map((category) => (
                  <option key={category} value={category}>
                    {words(category)}
                  </option>
                ))}
              </select>
            </Field>
          )}
          <TypeForm draft={draft} setDraft={setDraft} isNew={!stored} findings={findings} />
        </>
      ) : (
        <>
          <Findings findings={findings} />
          <textarea
            className="code tall"
            aria-label="Definition"
            spellCheck={false}
            value={json}
            onChange={(event) => setJson(event.target.value)}
          />
        </>
      )}
      <Problem error={syntaxError ?? save.error ?? check.error} />
      <div className="row end">
        <button type="button" onClick={() => change({ mode: null })}>
          Cancel
        </button>
        <button type="submit" className="primary" disabled={!definition || save.isPending}>
          {stored ? "Save" : "Create"}
        </button>
      </div>
    </form>
  );
}
