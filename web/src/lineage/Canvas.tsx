import {
  Background,
  Controls,
  type FitViewOptions,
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

// A larger graph cannot be read whole.
const MOST_TO_FIT = 60;

/** All of a small graph, or a screenful round the box `root`. */
function firstView(nodes: BoxNode[], root: string): FitViewOptions<BoxNode> {
  const centre = nodes.find((node) => node.id === root)?.position;
  if (nodes.length <= MOST_TO_FIT || !centre) return FIT;
  const isNear = ({ position: { x, y } }: BoxNode) =>
    Math.abs(x - centre.x) < 1200 && Math.abs(y - centre.y) < 400;
  return { ...FIT, maxZoom: 0.65, nodes: nodes.filter(isNear) };
}

/** After a new layout of a large graph, the box `anchor` stays where it was on the screen. */
function KeepInView(props: { nodes: BoxNode[]; root: string; anchor?: string }): null {
  const { nodes, root, anchor } = props;
  const flow = useReactFlow<BoxNode>();
  const previous = useRef(nodes);
  useEffect(() => {
    if (previous.current === nodes) return;
    const [before, after] = [previous.current, nodes].map(
      (all) => all.find((node) => node.id === anchor)?.position,
    );
    previous.current = nodes;
    if (nodes.length > MOST_TO_FIT && before && after) {
      const { x, y, zoom } = flow.getViewport();
      const shifted = { x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom };
      void flow.setViewport({ ...shifted, zoom });
    } else {
      void flow.fitView(firstView(nodes, root));
    }
  }, [flow, nodes, root, anchor]);
  return null;
}

/** `root` and `anchor` are guids: of the middle, and of what was last expanded or folded. */
export function Canvas(props: { drawing: Drawing; root: string; anchor?: string }): ReactNode {
  const { drawing } = props;
  const boxOf = (guid?: string) =>
    drawing.boxes.find((box) => box.ports.some(([port]) => port === guid))?.id;
  const root = boxOf(props.root) ?? "";
  const { nodes, lines } = useMemo(() => place(drawing), [drawing]);
  return (
    <ReactFlow
      nodes={nodes}
      nodeTypes={NODE_TYPES}
      fitView
      fitViewOptions={firstView(nodes, root)}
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
      {nodes.length > MOST_TO_FIT && <MiniMap pannable zoomable />}
      <KeepInView nodes={nodes} root={root} anchor={boxOf(props.anchor)} />
    </ReactFlow>
  );
}
