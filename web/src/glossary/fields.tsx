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

export function describedIn(fields: Fields): Values {
  const names = ["name", "shortDescription", "longDescription"];
  return Object.fromEntries(names.map((name) => [name, fields(name).trim()]));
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

/** A category that the term is in already keeps what is known of that link. */
export function termIn(fields: Fields, categories: CategoryHeader[], term?: Term): Values {
  const link = (categoryGuid: string) =>
    term?.categories?.find((each) => each.categoryGuid === categoryGuid) ?? { categoryGuid };
  return {
    ...term,
    ...describedIn(fields),
    abbreviation: fields("abbreviation").trim(),
    categories: categories
      .map((each) => each.categoryGuid)
      .filter(fields)
      .map(link),
  };
}
