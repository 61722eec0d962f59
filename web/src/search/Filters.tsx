import { ListFilter, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Types, useTypes } from "../api/definitions";
import type { ChangeParameters } from "../ui/address";
import { Dialog, Field, fieldsOf, IconButton } from "../ui/forms";
import type { Criteria, Test } from "./criteria";

const OPERATORS: Record<string, string> = {
  eq: "is",
  neq: "is not",
  contains: "contains",
  startsWith: "starts with",
  endsWith: "ends with",
  lt: "is less than",
  lte: "is at most",
  gt: "is more than",
  gte: "is at least",
  notEmpty: "is set",
  isNull: "is not set",
};

const WITHOUT_VALUE = ["notEmpty", "isNull"];

export function attributesOf(types: Types, type: string): string[] {
  const typeName = type || "Asset";
  const own = types
    .attributes(typeName)
    .filter((each) => types.get(each.typeName.replace(/^array<|>$/g, ""))?.category !== "ENTITY")
    .map((each) => each.name);
  const business = Object.entries(types.get(typeName)?.businessAttributeDefs ?? {}).flatMap(
    ([name, attributes]) => attributes.map((each) => `${name}.${each.name}`),
  );
  return [...own.sort(), ...business, "__labels", "__createdBy", "__modifiedBy", "__timestamp"];
}

function describe(test: Test): string {
  const { attributeName, operator = "", attributeValue } = test;
  if (!attributeName) return JSON.stringify(test);
  return `${attributeName} ${OPERATORS[operator] ?? operator} ${attributeValue ?? ""}`.trim();
}

function NewTest({ type, add }: { type: string; add: (test: Test) => void }): ReactNode {
  const [operator, setOperator] = useState("eq");
  const takesValue = !WITHOUT_VALUE.includes(operator);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = fieldsOf(event.currentTarget);
        const attributeValue = takesValue ? fields("value") : undefined;
        add({ attributeName: fields("attribute"), operator, attributeValue });
      }}
    >
      <Field label="Attribute" hint={type ? undefined : "Choose a type to filter by its own."}>
        <select name="attribute" defaultValue="owner">
          {attributesOf(useTypes(), type).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Field label="Test">
        <select value={operator} onChange={(event) => setOperator(event.target.value)}>
          {Object.entries(OPERATORS).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </Field>
      {takesValue && (
        <Field label="Value" hint="Case counts. Write a date as 2030-01-31.">
          <input name="value" required />
        </Field>
      )}
      <div className="row end">
        <button type="submit" className="primary">
          Add
        </button>
      </div>
    </form>
  );
}

function Removable({ text, remove }: { text: string; remove: () => void }): ReactNode {
  return (
    <span className="chip">
      <span className="clip">{text}</span>
      <IconButton icon={X} label={`Remove ${text}`} onClick={remove} />
    </span>
  );
}

export function Filters(props: { criteria: Criteria; change: ChangeParameters }): ReactNode {
  const { criteria, change } = props;
  const [isAdding, setAdding] = useState(false);
  const setTests = (tests: Test[]) =>
    change({ test: [...new Set(tests.map((test) => JSON.stringify(test)))] });
  const option = (name: "subtypes" | "deleted", label: string) => (
    <label className="row muted">
      <input
        type="checkbox"
        checked={criteria[name]}
        onChange={(event) => change({ [name]: event.target.checked })}
      />
      {label}
    </label>
  );
  return (
    <div className="row wrap grow">
      <button type="button" onClick={() => setAdding(true)}>
        <ListFilter /> Filter
      </button>
      {criteria.tests.map((test) => (
        <Removable
          key={JSON.stringify(test)}
          text={describe(test)}
          remove={() => setTests(criteria.tests.filter((other) => other !== test))}
        />
      ))}
      {Object.keys(criteria.others).length > 0 && (
        <Removable text={JSON.stringify(criteria.others)} remove={() => change({ others: null })} />
      )}
      {criteria.type && option("subtypes", "With subtypes")}
      {option("deleted", "With deleted")}
      {isAdding && (
        <Dialog title="Filter by an attribute" close={() => setAdding(false)}>
          <NewTest
            type={criteria.type}
            add={(test) => {
              setAdding(false);
              setTests([...criteria.tests, test]);
            }}
          />
        </Dialog>
      )}
    </div>
  );
}
