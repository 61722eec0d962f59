// The tenant's types, and what follows from them for showing an entity.

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, useContext, useEffect } from "react";
import { request } from "./client";
import { DEFINITIONS, queries } from "./queries";

export const LISTS = {
  ENTITY: "entityDefs",
  CLASSIFICATION: "classificationDefs",
  BUSINESS_METADATA: "businessMetadataDefs",
  RELATIONSHIP: "relationshipDefs",
  STRUCT: "structDefs",
  ENUM: "enumDefs",
} as const;

export type Category = keyof typeof LISTS;

export interface AttributeDef {
  name: string;
  typeName: string;
  isOptional?: boolean;
  isUnique?: boolean;
  cardinality?: string;
  description?: string;
  options?: Record<string, string>;
  relationshipTypeName?: string;
}

export interface EndDef {
  type: string;
  name: string;
  cardinality?: string;
  isContainer?: boolean;
}

export interface Definition {
  name: string;
  category: Category;
  description?: string;
  serviceType?: string;
  version?: number;
  createTime?: number;
  superTypes?: string[];
  subTypes?: string[];
  entityTypes?: string[];
  attributeDefs?: AttributeDef[];
  elementDefs?: { value: string; ordinal?: number; description?: string }[];
  endDef1?: EndDef;
  endDef2?: EndDef;
  relationshipCategory?: string;
  propagateTags?: string;
  relationshipAttributeDefs?: AttributeDef[];
  businessAttributeDefs?: Record<string, AttributeDef[]>;
  options?: Record<string, string>;
}

export class Types {
  private readonly byName: Map<string, Definition>;
  /** The container's end, and the other, of each relationship that gives things one place. */
  private readonly containments: [EndDef, EndDef][];
  private readonly contained: Set<string>;

  readonly tagsByAge: string[];

  constructor(readonly all: Definition[]) {
    this.tagsByAge = this.of("CLASSIFICATION")
      .sort((a, b) => (a.createTime ?? 0) - (b.createTime ?? 0))
      .map((tag) => tag.name);
    this.byName = new Map(all.map((type) => [type.name, type]));
    this.containments = all.flatMap(({ endDef1, endDef2 }) => {
      const [outer, inner] = endDef2?.isContainer ? [endDef2, endDef1] : [endDef1, endDef2];
      return outer?.isContainer && inner?.cardinality === "SINGLE" ? [[outer, inner]] : [];
    });
    const columnTypes = this.of("ENTITY").flatMap((type) => {
      const isOwn = type.attributeDefs?.some((each) => each.name === "columns");
      return (isOwn && this.targetOf(type.name, "columns")) || [];
    });
    this.contained = new Set([...this.containments.map(([, end]) => end.type), ...columnTypes]);
  }

  get(name: string): Definition | undefined {
    return this.byName.get(name);
  }

  of(...categories: Category[]): Definition[] {
    return this.all.filter((type) => categories.includes(type.category));
  }

  /** Itself and its ancestors, the nearest first. */
  ancestry(name: string): Definition[] {
    const names = new Set([name]);
    for (const each of names)
      for (const parent of this.get(each)?.superTypes ?? []) names.add(parent);
    return [...names].flatMap((each) => this.get(each) ?? []);
  }

  isA(name: string, ancestor: string): boolean {
    return this.ancestry(name).some((type) => type.name === ancestor);
  }

  attributes(name: string): AttributeDef[] {
    return this.ancestry(name).flatMap((type) => type.attributeDefs ?? []);
  }

  hasLineage(name: string): boolean {
    return this.isA(name, "DataSet") || this.isA(name, "Process");
  }

  /** The attributes that lead down from it, of the nearest type that has any, the main one first. */
  contents(name: string): string[] {
    const columns = this.columns(name);
    for (const type of this.ancestry(name)) {
      const names = this.containments
        .filter(([outer]) => outer.type === type.name && outer.cardinality !== "SINGLE")
        .filter(([, inner]) => !this.isA(inner.type, "Process") && !this.isA(inner.type, "ddl"))
        .map(([outer]) => outer.name);
      if (names.length > 0) return names.sort((a, b) => +(b === columns) - +(a === columns));
    }
    return columns ? [columns] : [];
  }

  /** The attribute that has its columns, if it is like a table. */
  columns(name: string): string | undefined {
    const options = this.ancestry(name).map((type) => type.options?.schemaElementsAttribute);
    const wanted = [...options, "columns", "fields"];
    return wanted.find((each) => this.targetOf(name, each) !== undefined);
  }

  /** The entity type of which the attribute holds many, by a relationship or without one. */
  private targetOf(name: string, attribute?: string): string | undefined {
    const all = [...(this.get(name)?.relationshipAttributeDefs ?? []), ...this.attributes(name)];
    const target = all
      .find((each) => each.name === attribute)
      ?.typeName.match(/^array<(.+)>$/)?.[1];
    return this.get(target ?? "")?.category === "ENTITY" ? target : undefined;
  }

  isContained(name: string): boolean {
    return this.ancestry(name).some((type) => this.contained.has(type.name));
  }
}

async function readTypes(): Promise<Types> {
  const lists = await request<Record<string, Definition[]>>("GET", DEFINITIONS);
  const all = Object.values(LISTS).flatMap((list) => lists[list] ?? []);
  return new Types(all.sort((a, b) => a.name.localeCompare(b.name)));
}

export function useTypesQuery(enabled: boolean): UseQueryResult<Types> {
  return useQuery({ queryKey: [DEFINITIONS], queryFn: readTypes, staleTime: 60_000, enabled });
}

export const NO_TYPES = new Types([]);
export const TypesContext = createContext(NO_TYPES);

export function useTypes(): Types {
  return useContext(TypesContext);
}

export function rereadTypes(): Promise<void> {
  return queries.invalidateQueries({ queryKey: [DEFINITIONS] });
}

/** Reads the definitions again if they lack a type, which may be newer than the page. */
export function useKnownType(name: string | undefined): void {
  const types = useTypes();
  const unknown = name && !types.get(name) ? name : undefined;
  useEffect(() => {
    if (unknown) void rereadTypes();
  }, [unknown]);
}

export function pathOfType(name: string): string {
  return `atlas/v2/types/typedef/name/${encodeURIComponent(name)}`;
}
