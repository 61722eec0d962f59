// How boxes and wires look. The router's Link is too slow for hundreds, so links are plain.

import type { NodeProps } from "@xyflow/react";
import { createContext, type ReactNode, useContext } from "react";
import { nameOf } from "../api/model";
import { paths } from "../ui/address";
import { HIDDEN, TagDot, TypeIcon } from "../ui/entities";
import { isCutOff, type Side, type Step, type Vertex } from "./graph";
import type { BoxNode, Line } from "./layout";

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

function useEmphasis(vertices: Vertex[]): string {
  const { tag } = useControls();
  if (!tag) return "";
  const has = vertices.length > 0 && vertices.every(({ step }) => step.tags.includes(tag));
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
        {expands ? "+" : "−"}
        {expands && side.missing > 0 && side.missing.toLocaleString()}
      </button>
    );
  });
}

function Name({ step, children }: { step: Step; children?: ReactNode }): ReactNode {
  const { tag, asOf } = useControls();
  if (step.qualified_name === HIDDEN) return <span className="muted">{children ?? HIDDEN}</span>;
  return (
    <a
      className="name clip nopan"
      title={step.qualified_name ?? undefined}
      aria-label={nameOf(step)}
      href={`#${paths.entity(step.guid, "lineage", { tag: tag || null, at: asOf })}`}
    >
      {children ?? nameOf(step)}
    </a>
  );
}

function Dots({ tags }: { tags: string[] }): ReactNode {
  return tags.slice(0, 4).map((tag) => <TagDot key={tag} name={tag} />);
}

function useClasses(vertex: Vertex, shape: string): string {
  const isRoot = useControls().root === vertex.step.guid;
  return `${shape} ${isRoot ? "root" : ""} ${useEmphasis([vertex])}`;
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
  // A view's query is named after the view, which stands beside it.
  const { qualified_name, container_qualified_name: container } = vertex.step;
  const isUnnamed = container && qualified_name?.startsWith(container);
  return (
    <div className={useClasses(vertex, "process")}>
      <Name step={vertex.step}>
        <TypeIcon type={vertex.step.type_name} />
      </Name>
      <small className="caption clip">{isUnnamed ? "query" : nameOf(vertex.step)}</small>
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
          <a className="name clip nopan" href={`#${paths.entity(container_guid ?? "")}`}>
            {container_name}
          </a>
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

/** A curve that is level at each point, and ends in an arrowhead. */
export function WireShape({ points, through }: Line): ReactNode {
  const segments = points.map((to, i) => {
    const from = points[i - 1];
    if (!from) return `M${to.x},${to.y}`;
    const x = i === points.length - 1 ? to.x - ARROW : to.x;
    const reach = x > from.x ? (x - from.x) / 2 : 60;
    return `C${from.x + reach},${from.y} ${x - reach},${to.y} ${x},${to.y}`;
  });
  const tip = points.at(-1);
  return (
    <g className={`wire ${useEmphasis(through)}`}>
      <path d={segments.join("")} />
      <path className="head" d={`M${tip?.x},${tip?.y}l${-ARROW},-3.5v7z`} />
    </g>
  );
}
