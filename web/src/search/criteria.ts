// A search as its address has it, and as Atlas's search parameters.

import type { Query } from "../api/client";
import { textOf, type Values } from "../api/model";

/** A test of one attribute, or else a group that a saved search brought. */
export interface Test {
  attributeName?: string;
  operator?: string;
  attributeValue?: unknown;
}

export interface Criteria {
  q: string;
  type: string;
  tag: string;
  term: string;
  subtypes: boolean;
  deleted: boolean;
  /** All must hold. */
  tests: Test[];
  /** Parameters of a saved search that the page has no control for. */
  others: Values;
}

const OTHERS = ["tagFilters", "sortBy", "sortOrder", "includeSubClassifications"];

/** An address can be edited by hand. */
function objectsIn(texts: string[]): Values[] {
  return texts.flatMap((text) => {
    try {
      return [{ ...JSON.parse(text) }];
    } catch {
      return [];
    }
  });
}

export function criteriaIn(address: URLSearchParams): Criteria {
  const text = (name: string) => address.get(name) ?? "";
  return {
    q: text("q"),
    type: text("type"),
    tag: text("tag"),
    term: text("term"),
    subtypes: address.has("subtypes"),
    deleted: address.has("deleted"),
    tests: objectsIn(address.getAll("test")),
    others: objectsIn(address.getAll("others"))[0] ?? {},
  };
}

export function isBlank({ q, type, tag, term, tests }: Criteria): boolean {
  return !(q.trim() || type || tag || term || tests.length > 0);
}

export function parametersOf(criteria: Criteria): Values {
  const { q, type, tag, term, tests } = criteria;
  // Atlas's search needs a text, type, tag or term, and its filters need a type.
  const isAsking = q.trim() || tag || term;
  const anyType = tests.length > 0 ? "Asset" : isAsking ? undefined : "_ALL_ENTITY_TYPES";
  return {
    ...criteria.others,
    query: q.trim() || undefined,
    typeName: type || anyType,
    classification: tag || undefined,
    termName: term || undefined,
    includeSubTypes: criteria.subtypes || !type,
    excludeDeletedEntities: !criteria.deleted,
    entityFilters: tests.length > 0 ? { condition: "AND", criterion: tests } : undefined,
  };
}

/** The reverse of `parametersOf`, with Atlas's defaults for what is absent. */
export function addressOf(parameters: Values): Query {
  const filters = parameters.entityFilters as { condition?: string; criterion?: Test[] } | null;
  const tests = filters?.condition === "AND" ? filters.criterion : filters ? [filters] : [];
  const others = OTHERS.flatMap((name) =>
    parameters[name] == null ? [] : [[name, parameters[name]]],
  );
  return {
    q: textOf(parameters.query) || null,
    type: textOf(parameters.typeName) || null,
    tag: textOf(parameters.classification) || null,
    term: textOf(parameters.termName) || null,
    subtypes: parameters.typeName && parameters.includeSubTypes !== false ? true : null,
    deleted: parameters.excludeDeletedEntities ? null : true,
    test: tests?.map((test) => JSON.stringify(test)),
    others: others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : null,
  };
}
