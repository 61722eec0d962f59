// Joins the pieces of lineage that the server gave into the graph that is shown.

import type { EntityRow } from "../api/model";

export const DIRECTIONS = ["upstream", "downstream"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** A row of upstream_graph or downstream_graph. */
export interface Step extends EntityRow {
  is_process: boolean;
  has_more: boolean;
  next: string[];
  left_out: number;
  tags: string[];
  container_guid: string | null;
  container_type_name: string | null;
  container_qualified_name: string | null;
  container_name: string | null;
}

export interface Piece {
  direction: Direction;
  steps: Step[];
}

/** What lies beyond an entity in one direction. */
export interface Side {
  /** Names it in the address. */
  key: string;
  guid: string;
  direction: Direction;
  shown: number;
  /** Neighbours that are known to be missing from the drawing. */
  missing: number;
  /** There may be others, which nobody has counted. */
  goesOn: boolean;
  isFolded: boolean;
}

export interface Vertex {
  step: Step;
  sides: Side[];
}

export interface Graph {
  root: string;
  vertices: Map<string, Vertex>;
  /** They point the way that data flows. */
  edges: [string, string][];
}

export function sideKey(direction: Direction, guid: string): string {
  return `${direction}:${guid}`;
}

/** Whether the server has left something out there, as opposed to the user. */
export function isCutOff(side: Side): boolean {
  return !side.isFolded && (side.missing > 0 || side.goesOn);
}

interface Known {
  step: Step;
  next: Set<string>;
  total: number;
  goesOn: boolean;
}

function merge(pieces: Piece[], direction: Direction): Map<string, Known> {
  const known = new Map<string, Known>();
  for (const step of pieces.flatMap((piece) =>
    piece.direction === direction ? piece.steps : [],
  )) {
    const entry = known.get(step.guid) ?? { step, next: new Set(), total: 0, goesOn: true };
    for (const guid of step.next) entry.next.add(guid);
    entry.total = Math.max(entry.total, entry.next.size, step.next.length + step.left_out);
    entry.goesOn &&= step.has_more;
    known.set(step.guid, entry);
  }
  return known;
}

/** What can be reached from the root in either direction without crossing a folded side. */
export function graphOf(root: string, pieces: Piece[], folded: Set<string>): Graph {
  const vertices = new Map<string, Vertex>();
  const edges = new Map<string, [string, string]>();
  for (const direction of DIRECTIONS) {
    const known = merge(pieces, direction);
    const name = (guid: string) => known.get(guid)?.step.qualified_name ?? "";
    const byName = (a: string, b: string) => (name(a) < name(b) ? -1 : 1);
    const reached = new Set([root]);
    for (const guid of reached) {
      const entry = known.get(guid);
      if (!entry) continue;
      const key = sideKey(direction, guid);
      const isFolded = folded.has(key);
      const next = isFolded ? [] : [...entry.next].sort(byName);
      const vertex = vertices.get(guid) ?? { step: entry.step, sides: [] };
      const [shown, missing] = [next.length, entry.total - next.length];
      vertex.sides.push({ key, guid, direction, shown, missing, goesOn: entry.goesOn, isFolded });
      vertices.set(guid, vertex);
      for (const other of next) {
        reached.add(other);
        const edge: [string, string] = direction === "downstream" ? [guid, other] : [other, guid];
        edges.set(edge.join(), edge);
      }
    }
  }
  return { root, vertices, edges: [...edges.values()] };
}
