// The fields that the forms of glossaries, categories and terms share.

import type { ReactNode } from "react";
import type { Values } from "../api/model";
import { Field, type Fields } from "../ui/forms";
import type { CategoryHeader, Described, Term } from "./model";

export function DescribedFields({ of }: { of?: Described }): ReactNode {
  return (
    <>
      <Field label="Name">
        <input name="name" defaultValue={of?.name} required />
      </Field>
      <Field label="Summary">
        <textarea name="shortDescription" defaultValue={of?.shortDescription} />
      </Field>
      <Field label="Details">
        <textarea name="longDescription" defaultValue={of?.longDescription} />
      </Field>
    </>
  );
}

/** The texts that were changed. */
export function describedIn(fields: Fields): Values {
  const names = ["name", "shortDescription", "longDescription", "abbreviation"];
  return Object.fromEntries(
    names.filter(fields.isChanged).map((name) => [name, fields(name).trim()]),
  );
}

export function TermFields(props: {
  term?: Term;
  categories: CategoryHeader[];
  chosen: string[];
}): ReactNode {
  return (
    <>
      <DescribedFields of={props.term} />
      <Field label="Abbreviation">
        <input name="abbreviation" defaultValue={props.term?.abbreviation} />
      </Field>
      {props.categories.length > 0 && (
        <fieldset className="row wrap">
          <legend>Categories</legend>
          {props.categories.map(({ categoryGuid, displayText }) => (
            <label key={categoryGuid} className="row">
              <input
                type="checkbox"
                name={categoryGuid}
                defaultChecked={props.chosen.includes(categoryGuid)}
              />
              {displayText}
            </label>
          ))}
        </fieldset>
      )}
    </>
  );
}

/** The stored term with what the form changed, or else a new one. */
export function termIn(fields: Fields, offered: CategoryHeader[], stored?: Term): Values {
  const changed = offered
    .map((each) => each.categoryGuid)
    .filter((guid) => !stored || fields.isChanged(guid));
  const kept = stored?.categories?.filter((each) => !changed.includes(each.categoryGuid)) ?? [];
  const added = changed.filter(fields).map((categoryGuid) => ({ categoryGuid }));
  return { ...stored, ...describedIn(fields), categories: [...kept, ...added] };
}
