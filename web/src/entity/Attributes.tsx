import type { ReactNode } from "react";
import { useTypes } from "../api/definitions";
import type { Entity } from "../api/model";
import { Facts, isUnset } from "../ui/Value";

export function Attributes({ entity }: { entity: Entity }): ReactNode {
  const types = useTypes();
  const declared = types.attributes(entity.typeName);
  const columns = types.columns(entity.typeName);
  const values = Object.entries(entity.attributes).filter(([name]) => name !== columns);
  return (
    <>
      <div className="card lined">
        <Facts values={Object.fromEntries(values)} declared={declared} />
      </div>
      {!isUnset(entity.customAttributes) && (
        <>
          <h2>Custom attributes</h2>
          <div className="card lined">
            <Facts values={entity.customAttributes ?? {}} />
          </div>
        </>
      )}
    </>
  );
}
