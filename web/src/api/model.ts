// The documents that several pages read. Atlas's have camelCase names, and rows have snake_case.

export type Values = Record<string, unknown>;

export interface EntityRow {
  guid: string;
  type_name: string;
  qualified_name: string | null;
  name: string | null;
}

export interface Meaning {
  termGuid: string;
  displayText: string;
  relationGuid: string;
}

export interface Header {
  guid: string;
  typeName: string;
  status: "ACTIVE" | "DELETED";
  displayText?: string;
  attributes: Values;
  classificationNames?: string[];
  meanings?: Meaning[];
}

export interface Classification {
  typeName: string;
  entityGuid: string;
  propagate: boolean;
  attributes?: Values;
}

export interface Entity {
  guid: string;
  typeName: string;
  status: "ACTIVE" | "DELETED";
  isIncomplete: boolean;
  attributes: Values;
  classifications?: Classification[];
  labels?: string[];
  customAttributes?: Values;
  businessAttributes?: Record<string, Values>;
  createTime: number;
  createdBy: string;
  updateTime: number;
  updatedBy: string;
}

export interface SearchResult {
  entities?: Header[];
  approximateCount: number;
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function nameOf(row: EntityRow): string {
  return row.name || row.qualified_name || row.guid;
}

export function rowOf(header: Header): EntityRow {
  return {
    guid: header.guid,
    type_name: header.typeName,
    qualified_name: textOf(header.attributes.qualifiedName),
    name: header.displayText ?? null,
  };
}

/** What a person wrote, or else the comment in the source. Searches must ask for `comment`. */
export function descriptionOf({ attributes }: { attributes: Values }): string {
  return textOf(attributes.description) || textOf(attributes.comment);
}
