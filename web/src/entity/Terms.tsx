import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "../api/client";
import type { Header } from "../api/model";
import { useRead, useWrite } from "../api/queries";
import { EntityFinder } from "../ui/EntityFinder";
import { TermChip } from "../ui/entities";
import { Action, IconButton, InPlace } from "../ui/forms";
import { None, Section } from "../ui/Section";
import { Problem } from "../ui/states";

function assignments(term: string): string {
  return `atlas/v2/glossary/terms/${term}/assignedEntities`;
}

export function Terms({
  guid,
  may,
}: {
  guid: string;
  may: (privilege: string) => boolean;
}): ReactNode {
  const header = useRead<Header>(`atlas/v2/entity/guid/${guid}/header`);
  const [isAdding, setAdding] = useState(false);
  const assign = useWrite((term: string) =>
    request("POST", assignments(term), { body: [{ guid }] }),
  );
  const terms = header.data?.meanings;
  const add = may("add-relationship") && (
    <IconButton icon={Plus} label="Assign a term" onClick={() => setAdding(!isAdding)} />
  );
  return (
    <Section title="Terms" action={add}>
      {isAdding && (
        <InPlace>
          <EntityFinder
            label="Find a term"
            typeName="AtlasGlossaryTerm"
            cancel={() => setAdding(false)}
            pick={(term) => assign.mutate(term.guid, { onSuccess: () => setAdding(false) })}
          />
        </InPlace>
      )}
      <Problem error={header.error ?? (isAdding ? assign.error : null)} />
      {terms?.map(({ termGuid, displayText, relationGuid }) => (
        <div key={relationGuid} className="row reveals">
          <TermChip guid={termGuid} name={displayText} />
          <span className="grow" />
          {may("remove-relationship") && (
            <Action
              icon={X}
              title={`Unassign ${displayText}`}
              action="Unassign"
              isDangerous
              write={() =>
                request("PUT", assignments(termGuid), {
                  body: [{ guid, relationshipGuid: relationGuid }],
                })
              }
            >
              <p>The tags that came with the term go too.</p>
            </Action>
          )}
        </div>
      ))}
      {header.data && !terms?.length && <None>No terms.</None>}
    </Section>
  );
}
