import { Search, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { nameOf, type Values } from "../api/model";
import { useRead } from "../api/queries";
import { type ChangeParameters, paths, useParameters, useSettled, useTitle } from "../ui/address";
import { useMatches, useMatchingTerms } from "../ui/EntityFinder";
import { EntityLink, TermChip } from "../ui/entities";
import { count } from "../ui/format";
import { Hits, useHits } from "../ui/Hits";
import { Await, Empty } from "../ui/states";
import { type Criteria, criteriaIn, isBlank, parametersOf } from "./criteria";
import { type Counts, Facets } from "./Facets";
import { Filters } from "./Filters";
import { Modes } from "./Modes";
import { Overview } from "./Overview";
import { SavedSearches, SaveSearch } from "./saved";

function NoMatch({ text }: { text: string }): ReactNode {
  const { data, isPlaceholderData } = useMatches(text);
  const matches = isPlaceholderData ? [] : (data ?? []);
  return (
    <Empty icon={SearchX} title="Nothing matches">
      {matches[0]?.is_near_match ? (
        <>
          <p>These are one letter off:</p>
          {matches.map((match) => (
            <EntityLink key={match.guid} entity={{ ...match, name: match.qualified_name }} />
          ))}
        </>
      ) : matches.length > 0 ? (
        <Link to={paths.search({ q: text })}>Search again without filters</Link>
      ) : (
        <p>Try fewer words or filters. A word also finds longer ones that start with it.</p>
      )}
    </Empty>
  );
}

function Terms({ text }: { text: string }): ReactNode {
  const terms = useMatchingTerms(text);
  if (terms.length === 0) return null;
  return (
    <section className="row wrap" aria-label="In the glossary">
      <span className="muted">In the glossary</span>
      {terms.map((term) => (
        <TermChip key={term.guid} guid={term.guid} name={nameOf(term)} />
      ))}
    </section>
  );
}

function Results({ criteria, parameters }: { criteria: Criteria; parameters: Values }): ReactNode {
  const found = useHits(parameters);
  return (
    <Await read={found}>
      {(result) =>
        result.approximateCount === 0 ? (
          <NoMatch text={criteria.q} />
        ) : (
          <>
            <h2 aria-live="polite">{count(result.approximateCount, "result")}</h2>
            <Hits result={result} />
          </>
        )
      }
    </Await>
  );
}

export function SearchPage(): ReactNode {
  const [address, changeAddress] = useParameters();
  const change: ChangeParameters = (changes, options) =>
    changeAddress({ ...changes, page: null }, options);
  const typed = criteriaIn(address);
  const criteria = { ...typed, q: useSettled(typed.q) };
  const parameters = parametersOf(criteria);
  const counts = useRead<Counts>("metagraph/facets", { body: parameters, keepsPrevious: true });
  useTitle(criteria.q || "Search");
  const facets = counts.data ?? { types: [], tags: [], terms: [], is_sample: false };
  return (
    <div className="with-side">
      <aside className="side">
        <SavedSearches />
        <Facets counts={facets} criteria={criteria} change={change} />
      </aside>
      <div className="page">
        <div className="row">
          <search className="finder large grow">
            <Search />
            <input
              type="search"
              aria-label="Search"
              placeholder="Search names, descriptions, owners, tags and terms"
              // biome-ignore lint/a11y/noAutofocus: it is what the page is for.
              autoFocus
              value={typed.q}
              onChange={(event) => change({ q: event.target.value }, { replace: typed.q !== "" })}
            />
          </search>
          <Modes />
        </div>
        <div className="row">
          <Filters criteria={criteria} change={change} />
          {!isBlank(criteria) && <SaveSearch searchType="BASIC" searchParameters={parameters} />}
        </div>
        <Terms text={criteria.q} />
        {isBlank(criteria) ? (
          <Await read={counts}>
            {({ types }) => !counts.isPlaceholderData && <Overview counts={types} />}
          </Await>
        ) : (
          <Results criteria={criteria} parameters={parameters} />
        )}
      </div>
    </div>
  );
}
