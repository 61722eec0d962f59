import {
  Background,
  Controls,
  type FitViewOptions,
  getNodesBounds,
  MiniMap,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  ViewportPortal,
} from "@xyflow/react";
import { type FocusEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Drawing } from "./boxes";
import { type BoxNode, place } from "./layout";
import { BoxShape, WireShape } from "./shapes";

const NODE_TYPES = { box: BoxShape };
const FIT = { maxZoom: 1.1, padding: { x: 36, y: 56 } };

const LEAST_READABLE_ZOOM = 0.6;

/** How much of the drawing the canvas shows at that zoom. The page's head is above it. */
function screenful(): { width: number; height: number } {
  const height = Math.max(innerHeight - 300, 300);
  return { width: (innerWidth - 72) / LEAST_READABLE_ZOOM, height: height / LEAST_READABLE_ZOOM };
}

function fits(nodes: BoxNode[]): boolean {
  const [whole, room] = [getNodesBounds(nodes), screenful()];
  return whole.width <= room.width && whole.height <= room.height;
}

/** All of the graph if it can be read so, or else a screenful round the box `root`. */
function firstView(nodes: BoxNode[], root: string): FitViewOptions<BoxNode> {
  const centre = nodes.find((node) => node.id === root)?.position;
  if (fits(nodes) || !centre) return FIT;
  const { width, height } = screenful();
  const isNear = ({ position: { x, y } }: BoxNode) =>
    Math.abs(x - centre.x) < width / 2 && Math.abs(y - centre.y) < height / 2;
  return { ...FIT, minZoom: LEAST_READABLE_ZOOM, maxZoom: 0.75, nodes: nodes.filter(isNear) };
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
    if (!fits(nodes) && before && after) {
      const { x, y, zoom } = flow.getViewport();
      const shifted = { x: x + (before.x - after.x) * zoom, y: y + (before.y - after.y) * zoom };
      void flow.setViewport({ ...shifted, zoom });
    } else {
      void flow.fitView(firstView(nodes, root));
    }
  }, [flow, nodes, root, anchor]);
  return null;
}

interface CanvasProps {
  drawing: Drawing;
  /** The guids of the middle, and of what was last expanded or folded. */
  root: string;
  anchor?: string;
}

function Flow(props: CanvasProps): ReactNode {
  const { drawing } = props;
  const flow = useReactFlow();
  const followFocus = ({ target, currentTarget }: FocusEvent) => {
    const [box, view] = [target.getBoundingClientRect(), currentTarget.getBoundingClientRect()];
    const isInView =
      box.left >= view.left &&
      box.right <= view.right &&
      box.top >= view.top &&
      box.bottom <= view.bottom;
    const node = flow.getNode(target.closest<HTMLElement>(".react-flow__node")?.dataset.id ?? "");
    // To show what has the focus, the browser scrolls the canvas, which React Flow undoes.
    const wasScrolled = currentTarget.scrollLeft + currentTarget.scrollTop > 0;
    if (node && target.matches(":focus-visible") && (wasScrolled || !isInView)) {
      void flow.setCenter(node.position.x, node.position.y, { zoom: flow.getZoom() });
    }
  };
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
      onFocus={followFocus}
      nodesFocusable={false}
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
      {!fits(nodes) && <MiniMap pannable zoomable />}
      <KeepInView nodes={nodes} root={root} anchor={boxOf(props.anchor)} />
    </ReactFlow>
  );
}

export function Canvas(props: CanvasProps): ReactNode {
  return (
    <div className="picture">
      <ReactFlowProvider>
        <Flow {...props} />
      </ReactFlowProvider>
    </div>
  );
}
