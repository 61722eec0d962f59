// How boxes and wires look.

import type { EdgeProps, NodeProps } from "@xyflow/react";
import { Minus, Plus } from "lucide-react";
import { createContext, type ReactNode, useContext } from "react";
import { Link } from "react-router";
import { nameOf } from "../api/model";
import { paths } from "../ui/address";
import { HIDDEN, hueOfTag, TypeIcon, tinted } from "../ui/entities";
import { isCutOff, type Side, type Step, type Vertex } from "./graph";
import type { BoxNode, WireEdge } from "./layout";

export interface Controls {
  root: string;
  isOfColumns: boolean;
  /** The tag whose flow stands out, or "". */
  tag: string;
  asOf: string | null;
  expand: (side: Side) => void;
  fold: (side: Side) => void;
}

export const ControlsContext = createContext<Controls | null>(null);

function useControls(): Controls {
  return useContext(ControlsContext) as Controls;
}

function useEmphasis(vertices: Vertex[], quantifier: "some" | "every"): string {
  const { tag } = useControls();
  if (!tag) return "";
  const has = vertices.length > 0 && vertices[quantifier](({ step }) => step.tags.includes(tag));
  return has ? "lit" : "dimmed";
}

function SideButtons({ vertex }: { vertex: Vertex }): ReactNode {
  const { expand, fold, isOfColumns } = useControls();
  return vertex.sides.map((side) => {
    const hasStub = !isOfColumns && side.shown > 0 && side.missing > 0;
    const expands = side.isFolded || (isCutOff(side) && !hasStub);
    if (!expands && (side.shown === 0 || (vertex.step.is_process && side.shown < 2))) return null;
    const label = `${expands ? "Expand" : "Fold"} ${side.direction} of ${nameOf(vertex.step)}`;
    return (
      <button
        key={side.direction}
        type="button"
        className={`knob nopan ${side.direction} ${expands ? "expands" : "folds"}`}
        aria-label={label}
        title={label}
        onClick={() => (expands ? expand(side) : fold(side))}
      >
        {expands ? <Plus /> : <Minus />}
        {expands && side.missing > 0 && side.missing.toLocaleString()}
      </button>
    );
  });
}

function Name({ step, children }: { step: Step; children?: ReactNode }): ReactNode {
  const { tag, asOf } = useControls();
  if (step.qualified_name === HIDDEN) return <span className="muted">{children ?? HIDDEN}</span>;
  return (
    <Link
      className="name clip nopan"
      title={step.qualified_name ?? undefined}
      aria-label={nameOf(step)}
      to={paths.entity(step.guid, "lineage", { tag: tag || null, at: asOf })}
    >
      {children ?? nameOf(step)}
    </Link>
  );
}

function Dots({ tags }: { tags: string[] }): ReactNode {
  return tags
    .slice(0, 4)
    .map((tag) => <span key={tag} className="dot" title={tag} style={tinted(hueOfTag(tag))} />);
}

function useClasses(vertex: Vertex, shape: string): string {
  const isRoot = useControls().root === vertex.step.guid;
  return `${shape} ${isRoot ? "root" : ""} ${useEmphasis([vertex], "some")}`;
}

function Dataset({ vertex }: { vertex: Vertex }): ReactNode {
  const { step } = vertex;
  return (
    <div className={useClasses(vertex, "box row")}>
      <TypeIcon type={step.type_name} />
      <div className="grow">
        <Name step={step} />
        <div className="row">
          <small className="clip grow">
            {[step.container_name, step.type_name].filter(Boolean).join(" · ")}
          </small>
          <Dots tags={step.tags} />
        </div>
      </div>
      <SideButtons vertex={vertex} />
    </div>
  );
}

function Process({ vertex }: { vertex: Vertex }): ReactNode {
  return (
    <div className={useClasses(vertex, "process")}>
      <Name step={vertex.step}>
        <TypeIcon type={vertex.step.type_name} />
      </Name>
      <small className="caption">{nameOf(vertex.step)}</small>
      <SideButtons vertex={vertex} />
    </div>
  );
}

function Column({ vertex }: { vertex: Vertex }): ReactNode {
  return (
    <div className={useClasses(vertex, "column row")}>
      <Name step={vertex.step} />
      <span className="grow" />
      <Dots tags={vertex.step.tags} />
      <SideButtons vertex={vertex} />
    </div>
  );
}

function Table({ columns }: { columns: [Vertex, ...Vertex[]] }): ReactNode {
  const { container_guid, container_type_name, container_name, container_qualified_name } =
    columns[0].step;
  return (
    <div className="box table">
      <div className="row">
        <TypeIcon type={container_type_name ?? ""} />
        <div className="grow">
          <Link className="name clip nopan" to={paths.entity(container_guid ?? "")}>
            {container_name}
          </Link>
          <small className="clip">{container_qualified_name}</small>
        </div>
      </div>
      {columns.map((vertex) => (
        <Column key={vertex.step.guid} vertex={vertex} />
      ))}
    </div>
  );
}

function Stub({ side }: { side: Side }): ReactNode {
  const { expand } = useControls();
  return (
    <button type="button" className="stub nopan" onClick={() => expand(side)}>
      {side.missing.toLocaleString()} more
    </button>
  );
}

export function BoxShape({ data: { content } }: NodeProps<BoxNode>): ReactNode {
  switch (content.kind) {
    case "dataset":
      return <Dataset vertex={content.vertex} />;
    case "process":
      return <Process vertex={content.vertex} />;
    case "table":
      return <Table columns={content.columns} />;
    case "stub":
      return <Stub side={content.side} />;
  }
}

const ARROW = 6;

/** A curve that is level at both ends and at each bend, and ends in an arrowhead. */
export function WireShape(props: EdgeProps<WireEdge>): ReactNode {
  const { sourceX, sourceY, targetX, targetY, data } = props;
  let from = { x: sourceX, y: sourceY };
  let curve = `M${from.x},${from.y}`;
  for (const to of [...(data?.bends ?? []), { x: targetX - ARROW, y: targetY }]) {
    const reach = to.x > from.x ? (to.x - from.x) / 2 : 40;
    curve += `C${from.x + reach},${from.y} ${to.x - reach},${to.y} ${to.x},${to.y}`;
    from = to;
  }
  return (
    <g className={`wire ${useEmphasis(data?.through ?? [], "every")}`}>
      <path d={curve} />
      <path className="head" d={`M${targetX},${targetY}l${-ARROW},-3.5v7z`} />
    </g>
  );
}
