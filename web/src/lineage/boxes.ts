// The boxes and wires that stand for a graph, before they have places.

import type { Graph, Side, Vertex } from "./graph";

export const SIZES = { width: 212, table: 250, height: 54, row: 28, process: 30, stub: 30 };

export type Content =
  | { kind: "dataset"; vertex: Vertex }
  | { kind: "process"; vertex: Vertex }
  | { kind: "table"; columns: [Vertex, ...Vertex[]] }
  | { kind: "stub"; side: Side };

export interface Box {
  id: string;
  width: number;
  height: number;
  content: Content;
  /** Where wires may end: a port's name, and its distance from the top. */
  ports: [string, number][];
}

export interface Wire {
  from: [box: string, port: string];
  to: [box: string, port: string];
  /** The entities that it joins or passes through. */
  through: Vertex[];
}

export interface Drawing {
  boxes: Box[];
  wires: Wire[];
}

function plainBox(id: string, width: number, height: number, content: Content): Box {
  return { id, width, height, content, ports: [[id, height / 2]] };
}

function boxOf(vertex: Vertex): Box {
  const { guid, is_process } = vertex.step;
  return is_process
    ? plainBox(guid, SIZES.process, SIZES.process, { kind: "process", vertex })
    : plainBox(guid, SIZES.width, SIZES.height, { kind: "dataset", vertex });
}

/** A box for each entity, and a stub for the rest of each hub. */
export function drawEntities({ vertices, edges }: Graph): Drawing {
  const boxes = [...vertices.values()].map(boxOf);
  const wires = edges.map(
    ([from, to]): Wire => ({
      from: [from, from],
      to: [to, to],
      through: [from, to].flatMap((guid) => vertices.get(guid) ?? []),
    }),
  );
  for (const [guid, { sides }] of vertices) {
    for (const side of sides.filter(({ shown, missing }) => shown > 0 && missing > 0)) {
      boxes.push(plainBox(side.key, 96, SIZES.stub, { kind: "stub", side }));
      const [from, to] = side.direction === "downstream" ? [guid, side.key] : [side.key, guid];
      wires.push({ from: [from, from], to: [to, to], through: [] });
    }
  }
  return { boxes, wires };
}

/**
 * A box for each table, with a row for each of its columns. The wires pass through processes,
 * unless one leads nowhere yet or has more to show.
 */
export function drawColumns({ vertices, edges }: Graph): Drawing {
  const outgoing = Map.groupBy(edges, ([from]) => from);
  const fed = new Set(edges.map(([, to]) => to));
  const isSkipped = ({ step, sides }: Vertex) =>
    step.is_process &&
    outgoing.has(step.guid) &&
    fed.has(step.guid) &&
    sides.every((s) => !s.missing);
  const isRow = ({ step }: Vertex) => !step.is_process && step.container_guid !== null;
  const drawn = [...vertices.values()].filter((vertex) => !isSkipped(vertex));
  const boxId = (vertex: Vertex) =>
    isRow(vertex) ? `in ${vertex.step.container_guid}` : vertex.step.guid;

  const boxes = [...Map.groupBy(drawn, boxId)].map(([id, members]): Box => {
    const columns = members as [Vertex, ...Vertex[]];
    if (!isRow(columns[0])) return boxOf(columns[0]);
    return {
      id,
      width: SIZES.table,
      height: SIZES.height + columns.length * SIZES.row,
      content: { kind: "table", columns },
      ports: columns.map(({ step }, i) => [step.guid, SIZES.height + (i + 0.5) * SIZES.row]),
    };
  });
  const after = ({ step }: Vertex) =>
    (outgoing.get(step.guid) ?? []).flatMap(([, to]) => vertices.get(to) ?? []);
  const wire = (from: Vertex, to: Vertex, ...between: Vertex[]): Wire => ({
    from: [boxId(from), from.step.guid],
    to: [boxId(to), to.step.guid],
    through: [from, ...between, to],
  });
  const wires = drawn.flatMap((from) =>
    after(from).flatMap((next) =>
      isSkipped(next) ? after(next).map((to) => wire(from, to, next)) : [wire(from, next)],
    ),
  );
  return { boxes, wires };
}
