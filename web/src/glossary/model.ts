// Atlas's documents of a glossary.

export const GLOSSARY = "atlas/v2/glossary";

export interface Described {
  guid: string;
  name: string;
  shortDescription?: string;
  longDescription?: string;
}

export interface CategoryHeader {
  categoryGuid: string;
  parentCategoryGuid?: string;
  displayText: string;
}

export interface Glossary extends Described {
  categories?: CategoryHeader[];
}

export const RELATIONS = {
  synonyms: "Means the same as",
  antonyms: "Is the opposite of",
  seeAlso: "See also",
  isA: "Is a",
  classifies: "Classifies",
  preferredTerms: "Prefer",
  preferredToTerms: "Is preferred to",
  replacedBy: "Is replaced by",
  replacementTerms: "Replaces",
  translatedTerms: "Translated terms",
  translationTerms: "Translations",
  validValues: "Has the valid value",
  validValuesFor: "Is a valid value for",
} as const;

export type Relation = keyof typeof RELATIONS;

export type Term = Described &
  Partial<Record<Relation, { termGuid: string; displayText?: string }[]>> & {
    qualifiedName: string;
    abbreviation?: string;
    usage?: string;
    examples?: string[];
    anchor: { glossaryGuid: string; displayText: string };
    categories?: CategoryHeader[];
    classifications?: { typeName: string }[];
  };
