import { ChevronRight, FileQuestion } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link, Navigate, useParams } from "react-router";
import { isNotFound, queryString } from "../api/client";
import { useKnownType, useTypes } from "../api/definitions";
import { type Entity, type EntityRow, nameOf, textOf } from "../api/model";
import { useRead } from "../api/queries";
import { Lineage } from "../lineage/Lineage";
import { paths, useTitle } from "../ui/address";
import { TypeIcon } from "../ui/entities";
import { Await, Empty } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { About } from "./About";
import { Attributes } from "./Attributes";
import { Columns } from "./Columns";
import { History } from "./History";
import { Relationships } from "./Relationships";

function Breadcrumbs({ guid }: { guid: string }): ReactNode {
  const path = useRead<EntityRow[]>(`metagraph/entity/${guid}/containers`).data?.toReversed() ?? [];
  return (
    <nav className="row crumbs" aria-label="Containers">
      <Link to={`/browse${queryString({ in: path.map((each) => each.guid) })}`}>Browse</Link>
      {path.map((container) => (
        <Fragment key={container.guid}>
          <ChevronRight />
          <Link className="clip" to={paths.entity(container.guid)}>
            {nameOf(container)}
          </Link>
        </Fragment>
      ))}
    </nav>
  );
}

function Page({ entity, tab }: { entity: Entity; tab?: string }): ReactNode {
  const types = useTypes();
  const { guid, typeName, attributes } = entity;
  const name = textOf(attributes.name) || textOf(attributes.qualifiedName) || guid;
  useTitle(name);
  useKnownType(typeName);
  const columns = types.columns(typeName);
  const tabs: Record<string, ReactNode> = {
    ...(columns && { columns: <Columns entity={entity} attribute={columns} /> }),
    attributes: <Attributes entity={entity} />,
    ...(types.hasLineage(typeName) && { lineage: <Lineage entity={entity} /> }),
    relationships: <Relationships entity={entity} />,
    history: <History entity={entity} />,
  };
  const names = Object.keys(tabs);
  const current = names.find((each) => each === tab) ?? (columns ? "columns" : "attributes");
  return (
    <div className="entity">
      <header className="page-head">
        <Breadcrumbs guid={guid} />
        <div className="row title">
          <TypeIcon type={typeName} />
          <h1 className="clip">{name}</h1>
          <Link className="badge" to={paths.type(typeName)}>
            {typeName}
          </Link>
          {entity.status === "DELETED" && <span className="badge danger">Deleted</span>}
          {entity.isIncomplete && <span className="badge">Known only by name</span>}
          <code className="grow clip muted">{textOf(attributes.qualifiedName)}</code>
        </div>
        <Tabs names={names} current={current} pathOf={(each) => paths.entity(guid, each)} />
      </header>
      {current === "lineage" ? (
        tabs.lineage
      ) : (
        <div className="with-about">
          <div className="page">{tabs[current]}</div>
          <About entity={entity} />
        </div>
      )}
    </div>
  );
}

export function EntityPage(): ReactNode {
  const { guid = "", tab } = useParams();
  const read = useRead<{ entity: Entity }>(`atlas/v2/entity/guid/${encodeURIComponent(guid)}`, {
    query: { minExtInfo: true, ignoreRelationships: true },
  });
  if (isNotFound(read.error)) {
    return (
      <Empty icon={FileQuestion} title="There is no such entity">
        <p>It may have been purged, be in another tenant, or be hidden from you by a policy.</p>
        <Link to="/">Search the catalog</Link>
      </Empty>
    );
  }
  return (
    <Await read={read}>
      {({ entity }) =>
        entity.typeName === "AtlasGlossaryTerm" && !tab ? (
          <Navigate replace to={paths.term(guid)} />
        ) : (
          <Page key={guid} entity={entity} tab={tab} />
        )
      }
    </Await>
  );
}
