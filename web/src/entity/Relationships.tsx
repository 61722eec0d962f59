import { Unlink } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Entity, EntityRow } from "../api/model";
import { useRead } from "../api/queries";
import { EntityLink } from "../ui/entities";
import { count, words } from "../ui/format";
import { Await, Empty } from "../ui/states";

interface Group {
  attribute: string | null;
  relationship_type: string | null;
  direction: string;
  count: number;
  entities: EntityRow[];
}

export function Relationships({ entity }: { entity: Entity }): ReactNode {
  const [limit, setLimit] = useState(24);
  const read = useRead<Group[]>(`metagraph/entity/${entity.guid}/related`, {
    query: { limit },
    keepsPrevious: true,
  });
  if (read.data?.length === 0) return <Empty icon={Unlink} title="It is related to nothing" />;
  return (
    <Await read={read}>
      {(groups) =>
        groups.map((group) => {
          const title = group.attribute ? words(group.attribute) : "Referred to by";
          return (
            <section
              key={[group.attribute, group.relationship_type, group.direction].join()}
              className="card padded stack tight"
              aria-label={title}
            >
              <header className="row">
                <h2>{title}</h2>
                <span className="badge">{group.count.toLocaleString()}</span>
                <small className="grow right">{group.relationship_type}</small>
              </header>
              <ul className="grid">
                {group.entities.map((other, index) => (
                  <li key={index}>
                    <EntityLink entity={other} />
                  </li>
                ))}
              </ul>
              {group.count > group.entities.length && (
                <button type="button" className="link" onClick={() => setLimit(limit * 8)}>
                  {count(group.count - group.entities.length, "other")}
                </button>
              )}
            </section>
          );
        })
      }
    </Await>
  );
}
