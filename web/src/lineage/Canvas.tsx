import {
  Background,
  Controls,
  MiniMap,
  ReactFlow,
  useReactFlow,
  ViewportPortal,
} from "@xyflow/react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Drawing } from "./boxes";
import { type BoxNode, place } from "./layout";
import { BoxShape, WireShape } from "./shapes";

const NODE_TYPES = { box: BoxShape };
const FIT = { maxZoom: 1.1, padding: { x: 36, y: 56 } };

// A larger graph cannot be read whole, so the reader has zoomed in and must not lose their place.
const MOST_TO_REFIT = 60;

/** After a new layout, shows all of it, or else keeps the box `anchor` where it was. */
function KeepInView({ nodes, anchor }: { nodes: BoxNode[]; anchor?: string }): null {
  const flow = useReactFlow();
  const previous = useRef(nodes);
  useEffect(() => {
    if (previous.current === nodes) return;
    const [before, after] = [previous.current, nodes].map(
      (all) => all.find((node) => node.id === anchor)?.position,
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
  const { nodes, lines } = useMemo(() => place(drawing), [drawing]);
  return (
    <ReactFlow
      nodes={nodes}
      nodeTypes={NODE_TYPES}
      fitView
      fitViewOptions={FIT}
      minZoom={0.04}
      nodesDraggable={false}
      nodesConnectable={false}
      deleteKeyCode={null}
    >
      <Background gap={20} size={1.5} />
      {/* One picture is much quicker to draw than React Flow's edges, and the layout knows the ends. */}
      <ViewportPortal>
        <svg className="wires" aria-hidden="true">
          {lines.map((line, index) => (
            <WireShape key={index} {...line} />
          ))}
        </svg>
      </ViewportPortal>
      <Controls showInteractive={false} fitViewOptions={FIT} />
      {nodes.length > MOST_TO_REFIT && <MiniMap pannable zoomable />}
      <KeepInView nodes={nodes} anchor={anchor} />
    </ReactFlow>
  );
}
