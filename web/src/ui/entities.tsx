// How entities, tags and terms look wherever they are named.

import {
  BookOpen,
  Box,
  ChartColumn,
  Columns3,
  Database,
  File,
  FolderTree,
  KeyRound,
  type LucideIcon,
  Radio,
  Server,
  Table2,
  TableProperties,
  Zap,
} from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { Link } from "react-router";
import { type Types, useTypes } from "../api/definitions";
import { type EntityRow, type Header, nameOf } from "../api/model";
import { paths } from "./address";

interface Look {
  icon: LucideIcon;
  hue: number;
}

const PROCESS: Look = { icon: Zap, hue: 65 };
const COLUMN: Look = { icon: Columns3, hue: 200 };

// Types have no icons of their own, so these go by the ends of their names.
const LOOKS: [RegExp, Look][] = [
  [/(column|field)$/, COLUMN],
  [/view$/, { icon: TableProperties, hue: 295 }],
  [/(table|collection|dataset)$/, { icon: Table2, hue: 260 }],
  [/(db|database|catalog|bucket)$/, { icon: Database, hue: 155 }],
  [/(schema|namespace|scope|dir|directory|container)$/, { icon: FolderTree, hue: 155 }],
  [/(instance|cluster|server|account)$/, { icon: Server, hue: 230 }],
  [/(index|key)$/, { icon: KeyRound, hue: 95 }],
  [/(topic|stream|queue)$/, { icon: Radio, hue: 30 }],
  [/(dashboard|report|chart)$/, { icon: ChartColumn, hue: 350 }],
  [/(path|file|object|blob)$/, { icon: File, hue: 120 }],
  [/^atlasglossary/, { icon: BookOpen, hue: 180 }],
];

function lookOf(types: Types, typeName: string): Look {
  if (types.isA(typeName, "Process")) return PROCESS;
  for (const { name } of types.ancestry(typeName)) {
    const found = LOOKS.find(([pattern]) => pattern.test(name.toLowerCase()));
    if (found) return found[1];
  }
  return { icon: Box, hue: 260 };
}

export function isColumn(types: Types, typeName: string): boolean {
  return lookOf(types, typeName) === COLUMN;
}

function tinted(hue: number): CSSProperties {
  return { "--hue": hue } as CSSProperties;
}

export function TypeIcon({ type }: { type: string }): ReactNode {
  const look = lookOf(useTypes(), type);
  return (
    <span className="type-icon tinted" style={tinted(look.hue)} title={type}>
      <look.icon />
    </span>
  );
}

/** The name of an entity in lineage that a policy hides. Its guid leads nowhere. */
export const HIDDEN = "(hidden)";

export function EntityLink({ entity }: { entity: EntityRow }): ReactNode {
  if (entity.qualified_name === HIDDEN) return <span className="muted">{HIDDEN}</span>;
  const isTerm = entity.type_name === "AtlasGlossaryTerm";
  return (
    <Link
      className="entity-link"
      to={isTerm ? paths.term(entity.guid) : paths.entity(entity.guid)}
      title={entity.qualified_name ?? undefined}
    >
      <TypeIcon type={entity.type_name} />
      <span className="clip">{nameOf(entity)}</span>
    </Link>
  );
}

/** Tags take turns round the colour wheel by age, so that each keeps a hue unlike the last ones. */
export function useTagTint(name: string): CSSProperties {
  return tinted(150 + 137.5 * useTypes().tagsByAge.indexOf(name));
}

export function TagDot({ name }: { name: string }): ReactNode {
  return <span className="dot" title={name} style={useTagTint(name)} />;
}

export function TagChip({ name }: { name: string }): ReactNode {
  return (
    <Link className="chip tinted" style={useTagTint(name)} to={paths.tag(name)}>
      {name}
    </Link>
  );
}

export function TermChip({ guid, name }: { guid: string; name: string }): ReactNode {
  return (
    <Link className="chip" to={paths.term(guid)}>
      <BookOpen /> {name}
    </Link>
  );
}

export function Marks({ header }: { header: Header }): ReactNode {
  return (
    <>
      {[...new Set(header.classificationNames)].map((name) => (
        <TagChip key={name} name={name} />
      ))}
      {header.meanings?.map((term) => (
        <TermChip key={term.relationGuid} guid={term.termGuid} name={term.displayText} />
      ))}
    </>
  );
}
