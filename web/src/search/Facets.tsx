import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTypes } from "../api/definitions";
import type { ChangeParameters } from "../ui/address";
import { TagDot, TypeIcon } from "../ui/entities";
import type { Criteria } from "./criteria";
import { attributesOf } from "./Filters";

export interface Count {
  name: string;
  count?: number;
}

export interface Counts {
  types: Count[];
  tags: Count[];
  terms: Count[];
  /** Tags and terms were counted in the best matches only. */
  is_sample: boolean;
}

const SHOWN_AT_FIRST = 8;

export function byCount(a: Count, b: Count): number {
  return (b.count ?? 0) - (a.count ?? 0) || a.name.localeCompare(b.name);
}

function Facet(props: {
  title: string;
  counts: Count[];
  /** Offered without a count. */
  others?: string[];
  chosen: string;
  choose: (name: string) => void;
  mark?: (name: string) => ReactNode;
  isLowerBound?: boolean;
}): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const counted = new Map(props.counts.map((each) => [each.name, each.count]));
  const names = new Set([props.chosen || [], ...counted.keys(), props.others ?? []].flat());
  const all = [...names].map((name) => ({ name, count: counted.get(name) })).sort(byCount);
  if (all.length === 0) return null;
  const shown = all.filter(
    ({ name }, i) => showsAll || i < SHOWN_AT_FIRST || name === props.chosen,
  );
  return (
    <section aria-label={props.title}>
      <h3>{props.title}</h3>
      {shown.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          className="choice"
          aria-pressed={name === props.chosen}
          onClick={() => props.choose(name === props.chosen ? "" : name)}
        >
          {props.mark?.(name)}
          <span className="grow clip">{name}</span>
          {count !== undefined && (
            <small>
              {count.toLocaleString()}
              {props.isLowerBound && "+"}
            </small>
          )}
          {name === props.chosen && <X />}
        </button>
      ))}
      {shown.length < all.length && (
        <button type="button" className="choice link" onClick={() => setShowsAll(true)}>
          {all.length - shown.length} more
        </button>
      )}
    </section>
  );
}

export function Facets(props: {
  counts: Counts;
  criteria: Criteria;
  change: ChangeParameters;
}): ReactNode {
  const { counts, criteria, change } = props;
  const types = useTypes();
  const allTags = types.of("CLASSIFICATION").map((tag) => tag.name);
  const testsThatSuit = (type: string) =>
    criteria.tests
      .filter((test) => attributesOf(types, type).includes(test.attributeName ?? ""))
      .map((test) => JSON.stringify(test));
  return (
    <>
      <Facet
        title="Type"
        counts={counts.types}
        chosen={criteria.type}
        choose={(type) => change({ type, subtypes: null, test: testsThatSuit(type) })}
        mark={(name) => <TypeIcon type={name} />}
      />
      <Facet
        title="Tag"
        counts={counts.tags}
        others={counts.is_sample ? allTags : []}
        chosen={criteria.tag}
        choose={(tag) => change({ tag })}
        mark={(name) => <TagDot name={name} />}
        isLowerBound={counts.is_sample}
      />
      <Facet
        title="Term"
        counts={counts.terms}
        chosen={criteria.term}
        choose={(term) => change({ term })}
        isLowerBound={counts.is_sample}
      />
    </>
  );
}
