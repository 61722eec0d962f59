import { Background, Controls, MiniMap, ReactFlow, useReactFlow } from "@xyflow/react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Drawing } from "./boxes";
import { type BoxNode, place } from "./layout";
import { BoxShape, WireShape } from "./shapes";

const NODE_TYPES = { box: BoxShape };
const EDGE_TYPES = { wire: WireShape };
const FIT = { maxZoom: 1.1, padding: 0.06 };

// A larger graph cannot be read whole, so the reader has zoomed in and must not lose their place.
const MOST_TO_REFIT = 60;

/** After a new layout, shows all of it, or else keeps the box `anchor` where it was. */
function KeepInView({ nodes, anchor }: { nodes: BoxNode[]; anchor?: string }): null {
  const flow = useReactFlow();
  const previous = useRef(nodes);
  useEffect(() => {
    if (previous.current === nodes) return;
    const [before, after] = [previous.current, nodes].map(
      (all) => all.find((node) => node.handles?.some(({ id }) => id === anchor))?.position,
    );
    previous.current = nodes;
    if (nodes.length <= MOST_TO_REFIT || !before || !after) return void flow.fitView(FIT);
    const { x, y, zoom } = flow.getViewport();
    const shifted = { x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom };
    void flow.setViewport({ ...shifted, zoom });
  }, [flow, nodes, anchor]);
  return null;
}

export function Canvas({ drawing, anchor }: { drawing: Drawing; anchor?: string }): ReactNode {
  const { nodes, edges } = useMemo(() => place(drawing), [drawing]);
  return (
    <ReactFlow
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.04}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
    >
      <Background gap={20} />
      <Controls showInteractive={false} fitViewOptions={FIT} />
      {nodes.length > MOST_TO_REFIT && <MiniMap pannable zoomable />}
      <KeepInView nodes={nodes} anchor={anchor} />
    </ReactFlow>
  );
}
