// The lineage tab. All its state is in the address, down to what is expanded and folded.

import { CalendarX, Waypoints } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { isNotFound } from "../api/client";
import { useTypes } from "../api/definitions";
import type { Entity } from "../api/model";
import { useParameters } from "../ui/address";
import { isColumn, useTagTint } from "../ui/entities";
import { count, time } from "../ui/format";
import { Await, Empty, Notice } from "../ui/states";
import { drawColumns, drawEntities } from "./boxes";
import { Canvas } from "./Canvas";
import { type Graph, graphOf, isCutOff, type Side } from "./graph";
import { Impact } from "./Impact";
import { usePieces } from "./pieces";
import { ControlsContext } from "./shapes";
import { DEFAULT_DEPTH, Toolbar } from "./Toolbar";

function Picture(props: { graph: Graph; asOf: string | null; isStale: boolean }): ReactNode {
  const { graph, asOf } = props;
  const [address, change] = useParameters();
  const [anchor, setAnchor] = useState<string>();
  const types = useTypes();
  const root = graph.vertices.get(graph.root);
  const isOfColumns = isColumn(types, root?.step.type_name ?? "");
  const drawing = useMemo(
    () => (isOfColumns ? drawColumns(graph) : drawEntities(graph)),
    [graph, isOfColumns],
  );
  const [expanded, folded] = [address.getAll("expand"), address.getAll("fold")];
  const tag = address.get("tag") ?? "";
  const tint = useTagTint(tag);
  const toggle = (side: Side, changes: { expand?: string[]; fold?: string[] }) => {
    setAnchor(side.guid);
    change(changes, { replace: true });
  };
  const controls = {
    root: graph.root,
    isOfColumns,
    tag,
    asOf,
    expand: (side: Side) =>
      toggle(
        side,
        side.isFolded
          ? { fold: folded.filter((key) => key !== side.key) }
          : { expand: [...expanded, side.key] },
      ),
    fold: (side: Side) => toggle(side, { fold: [...folded, side.key] }),
  };
  if (root?.sides.every((side) => side.shown + side.missing === 0 && !side.goesOn)) {
    return (
      <Empty icon={Waypoints} title={asOf ? "It had no lineage then" : "No lineage is known"}>
        <p>
          Lineage comes from tracked views, from OpenLineage and hooks, and from metagraph.link.
        </p>
      </Empty>
    );
  }
  const cuts = [...graph.vertices.values()].filter(({ sides }) => sides.some(isCutOff)).length;
  return (
    <div className="canvas" style={tint} aria-busy={props.isStale}>
      <ControlsContext value={controls}>
        <Canvas drawing={drawing} root={graph.root} anchor={anchor} />
      </ControlsContext>
      <div className="notices stack tight">
        {asOf && <Notice>As it was on {time(Number(asOf))}.</Notice>}
        {cuts > 0 && (
          <Notice>
            This graph is cut off at {count(cuts, "entity", "entities")}. Expand it there, or list
            the whole impact.
          </Notice>
        )}
      </div>
    </div>
  );
}

export function Lineage({ entity }: { entity: Entity }): ReactNode {
  const [address] = useParameters();
  const root = address.get("column") ?? entity.guid;
  const asOf = address.get("at");
  const read = usePieces({
    root,
    depth: Number(address.get("depth")) || DEFAULT_DEPTH,
    asOf,
    expanded: address.getAll("expand"),
  });
  const folded = address.getAll("fold").join();
  const graph = useMemo(
    () => read.data && graphOf(read.data.root, read.data.pieces, new Set(folded.split(","))),
    [read.data, folded],
  );
  const tags = new Set([...(graph?.vertices.values() ?? [])].flatMap(({ step }) => step.tags));
  const isTooEarly = asOf && isNotFound(read.error);
  return (
    <>
      <Toolbar entity={entity} tags={[...tags].sort()} />
      {isTooEarly ? (
        <Empty icon={CalendarX} title="It was not in the catalog then" />
      ) : entity.status === "DELETED" && !asOf ? (
        <Empty icon={CalendarX} title="What is deleted has no lineage">
          <p>To see what it had, set As of to a time before {time(entity.updateTime)}.</p>
        </Empty>
      ) : address.has("impact") ? (
        <Impact guid={root} asOf={asOf} />
      ) : (
        <Await read={read}>
          {(shown) =>
            graph && <Picture graph={graph} asOf={shown.asOf} isStale={read.isPlaceholderData} />
          }
        </Await>
      )}
    </>
  );
}
