// Gives boxes their places, in layers from left to right.

import { Graph, layout, type Point } from "@dagrejs/dagre";
import { type Edge, type Node, Position } from "@xyflow/react";
import type { Content, Drawing } from "./boxes";
import type { Vertex } from "./graph";

export type BoxNode = Node<{ content: Content }, "box">;
export type WireEdge = Edge<{ bends: Point[]; through: Vertex[] }, "wire">;

export interface Placed {
  nodes: BoxNode[];
  edges: WireEdge[];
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
    ranksep: boxes.some((box) => box.content.kind === "table") ? 80 : 38,
    ranker: isLarge ? "tight-tree" : "network-simplex",
  });
  for (const { id, width, height } of boxes) graph.setNode(id, { width, height });
  for (const { from, to } of wires) if (from[0] !== to[0]) graph.setEdge(from[0], to[0]);
  layout(graph, { disableOptimalOrderHeuristic: isLarge });

  // With sizes and handles given, nothing needs to be measured before it is drawn.
  const nodes = boxes.map(({ id, width, height, content, ports }): BoxNode => {
    const { x, y } = graph.node(id);
    const handles = ports.flatMap(([port, top]) => [
      { id: port, type: "target" as const, position: Position.Left, x: 0, y: top },
      { id: port, type: "source" as const, position: Position.Right, x: width - 1, y: top },
    ]);
    const position = { x: x - width / 2, y: y - height / 2 };
    return { id, type: "box", position, width, height, handles, data: { content } };
  });
  const edges = wires.map(({ from, to, through }): WireEdge => {
    // Points alternate between gaps and layers, and only those in layers that it skips matter.
    const points: Point[] = graph.edge(from[0], to[0])?.points ?? [];
    const bends = points.filter((_, i) => i % 2 === 0).slice(1, -1);
    return {
      id: [from[1], ...through.map(({ step }) => step.guid), to[1]].join(),
      type: "wire",
      source: from[0],
      sourceHandle: from[1],
      target: to[0],
      targetHandle: to[1],
      data: { bends, through },
    };
  });
  return { nodes, edges };
}
