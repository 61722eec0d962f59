// Gives boxes their places, in layers from left to right.

import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Node } from "@xyflow/react";
import type { Content, Drawing, Wire } from "./boxes";
import type { Vertex } from "./graph";

export type BoxNode = Node<{ content: Content }, "box">;

export interface Line {
  points: Point[];
  through: Vertex[];
}

export interface Placed {
  nodes: BoxNode[];
  lines: Line[];
}

// Beyond it, the better ranking and the search for fewer crossings take seconds.
const MOST_FOR_BEST_LAYOUT = 150;

export function place({ boxes, wires }: Drawing): Placed {
  const isLarge = boxes.length > MOST_FOR_BEST_LAYOUT;
  const graph = new Graph().setDefaultEdgeLabel(() => ({}));
  graph.setGraph({
    rankdir: "LR",
    nodesep: 22,
    edgesep: 14,
    ranksep: isLarge || boxes.some((box) => box.content.kind === "table") ? 80 : 44,
    ranker: isLarge ? "tight-tree" : "network-simplex",
  });
  // The search for fewer crossings turns the order upside down.
  const ordered = isLarge ? wires : wires.toReversed();
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of ordered) if (from[0] !== to[0]) graph.setEdge(from[0], to[0]);
  layout(graph, { disableOptimalOrderHeuristic: isLarge });

  const nodes = boxes.map(({ id, width, height, content }): BoxNode => {
    const { x, y } = graph.node(id);
    const position = { x: x - width / 2, y: y - height / 2 };
    return { id, type: "box", position, width, height, data: { content } };
  });
  const widestLast = boxes.toSorted((a, b) => a.width - b.width);
  const layerWidths = new Map(widestLast.map(({ id, width }) => [graph.node(id).x, width]));
  const ports = new Map(boxes.flatMap((box) => box.ports));
  const end = ([box, port]: Wire["from"], side: -1 | 1): Point => {
    const { x, y, width, height } = graph.node(box);
    return { x: x + (side * width) / 2, y: y - height / 2 + (ports.get(port) ?? 0) };
  };
  const lines = wires.map(({ from, to, through }) => {
    // Points alternate between gaps and layers, and only those in layers that it skips matter.
    const route: Point[] = graph.edge(from[0], to[0])?.points ?? [];
    const crossings = route.filter((_, i) => i % 2 === 0).slice(1, -1);
    // It stays level across a layer, or it would cut through the boxes there.
    const forwards = graph.node(from[0]).x < graph.node(to[0]).x ? 1 : -1;
    const bends = crossings.flatMap(({ x, y }) =>
      [-forwards, forwards].map((side) => ({ x: x + (side * (layerWidths.get(x) ?? 0)) / 2, y })),
    );
    return { points: [end(from, 1), ...bends, end(to, -1)], through };
  });
  return { nodes, lines };
}
