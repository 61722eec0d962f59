import { Plus, ShieldCheck, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../api/client";
import { useRead } from "../api/queries";
import { Action, Field, type Fields, listed } from "../ui/forms";
import { Await, Empty } from "../ui/states";
import { Table } from "../ui/Table";

const PATH = "metagraph/policies";

const CONDITIONS = {
  roles: "Roles",
  except_roles: "Except roles",
  types: "Types",
  names: "Qualified names",
  tags: "Tags",
  subjects: "Subjects",
} as const;

type Condition = keyof typeof CONDITIONS;
const CONDITION_NAMES = Object.keys(CONDITIONS) as Condition[];

interface Policy extends Record<Condition | "covered_tags", string[] | null> {
  name: string;
  effect: string;
  privileges: string[];
  description: string | null;
  problem: string | null;
}

function policyIn(fields: Fields, privileges: string[]): unknown {
  // A pattern for names may have commas of its own.
  const values = (name: Condition) =>
    name === "names" ? fields(name).split(/\r?\n/).filter(Boolean) : listed(fields(name));
  const conditions = CONDITION_NAMES.map((name) => [name, values(name)] as const);
  return {
    name: fields("name"),
    effect: fields("effect"),
    description: fields("description") || null,
    privileges: privileges.filter(fields),
    ...Object.fromEntries(conditions.filter(([, each]) => each.length > 0)),
  };
}

function NewPolicy(): ReactNode {
  const all = useRead<{ privilege: string }[]>("metagraph/access").data ?? [];
  const privileges = all.map((row) => row.privilege);
  return (
    <Action
      icon={Plus}
      label="New policy"
      title="New policy"
      action="Create"
      write={(fields) => request("POST", PATH, { body: policyIn(fields, privileges) })}
    >
      <div className="row fields">
        <Field label="Name">
          <input name="name" required />
        </Field>
        <Field label="Effect">
          <select name="effect">
            <option>deny</option>
            <option>grant</option>
            <option>revoke</option>
          </select>
        </Field>
      </div>
      <Field label="Description">
        <input name="description" />
      </Field>
      <fieldset className="grid">
        <legend>Privileges</legend>
        {privileges.map((privilege) => (
          <label key={privilege} className="row">
            <input type="checkbox" name={privilege} /> {privilege}
          </label>
        ))}
      </fieldset>
      <p className="muted">It holds where all of these do. An empty one is no condition.</p>
      <div className="grid">
        {CONDITION_NAMES.map((name) => (
          <Field key={name} label={CONDITIONS[name]}>
            {name === "names" ? (
              <textarea name={name} placeholder="A pattern on each line" />
            ) : (
              <input name={name} placeholder="With commas between" />
            )}
          </Field>
        ))}
      </div>
    </Action>
  );
}

function cellsOf(policy: Policy): ReactNode[] {
  const { name, effect, description, problem } = policy;
  const conditions = Object.entries({ ...CONDITIONS, covered_tags: "No tags but" }).flatMap(
    ([key, label]) => {
      const values = policy[key as Condition];
      return values ? [`${label}: ${values.join(", ")}`] : [];
    },
  );
  return [
    name,
    <span key="effect" className={effect === "grant" ? "badge active" : "badge danger"}>
      {effect}
    </span>,
    policy.privileges.join(", "),
    <span key="where" className="text">
      {conditions.join("\n") || "Always"}
    </span>,
    <>
      {description} {problem && <p className="finding warning">Not enforced: {problem}</p>}
    </>,
    <Action
      key={name}
      icon={Trash2}
      title={`Drop ${name}`}
      action="Drop"
      isDangerous
      write={() => request("DELETE", PATH, { query: { name } })}
    />,
  ];
}

export function Policies(): ReactNode {
  return (
    <Await read={useRead<Policy[]>(PATH)}>
      {(policies) => (
        <>
          <Table
            title="Policies"
            headings={["Name", "Effect", "Privileges", "Where", "Description", ""]}
            rows={policies.map(cellsOf)}
          />
          {policies.length === 0 && (
            <Empty icon={ShieldCheck} title="No policies">
              <p>Each role may do what its level allows. A policy narrows or widens that.</p>
            </Empty>
          )}
          <div className="row">
            <NewPolicy />
          </div>
        </>
      )}
    </Await>
  );
}
