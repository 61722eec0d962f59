import type { UseQueryResult } from "@tanstack/react-query";
import type { Entity, Header, SearchResult } from "./model";
import { useRead } from "./queries";

/** Reads all the columns that `attribute` of a table leads to. */
export function useColumns(table: Entity, attribute?: string): UseQueryResult<SearchResult> {
  return useRead("atlas/v2/search/relationship", {
    enabled: attribute !== undefined,
    query: {
      guid: table.guid,
      relation: attribute,
      attributes: ["type", "data_type", "dataType", "comment", "position", "isPrimaryKey"],
      disableDefaultSorting: true,
      excludeDeletedEntities: table.status === "ACTIVE",
    },
  });
}

/** By position, or else as the table lists them. */
export function inOrder(result: SearchResult | undefined): Header[] {
  const position = (column: Header) => Number(column.attributes.position ?? 0);
  return result?.entities?.toSorted((a, b) => position(a) - position(b)) ?? [];
}
