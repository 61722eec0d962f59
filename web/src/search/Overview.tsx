import { Sprout } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useTypes } from "../api/definitions";
import { paths } from "../ui/address";
import { TypeIcon } from "../ui/entities";
import { Empty } from "../ui/states";
import { byCount, type Count } from "./Facets";

function Tiles({ title, counts }: { title: string; counts: Count[] }): ReactNode {
  const types = useTypes();
  if (counts.length === 0) return null;
  return (
    <section className="stack">
      <h2>{title}</h2>
      <div className="tiles">
        {counts.toSorted(byCount).map(({ name, count }) => (
          <Link key={name} className="card tile" to={paths.search({ type: name })}>
            <span className="row">
              <TypeIcon type={name} />
              <b className="grow clip">{name}</b>
              <span className="figure">{count?.toLocaleString()}</span>
            </span>
            <small className="clamp">{types.get(name)?.description}</small>
          </Link>
        ))}
      </div>
    </section>
  );
}

/** What the catalog holds, for the page before anything is asked. */
export function Overview({ counts }: { counts: Count[] }): ReactNode {
  const types = useTypes();
  if (counts.length === 0) {
    return (
      <Empty icon={Sprout} title="The catalog is empty">
        <p>To fill it with this database's tables and views, run:</p>
        <pre>SELECT metagraph.track_schema('public');</pre>
        <p>
          <code>metagraph crawl</code> reads other databases, and <code>metagraph import</code> an
          export of Atlas.
        </p>
      </Empty>
    );
  }
  const isProcess = ({ name }: Count) => types.isA(name, "Process");
  return (
    <>
      <Tiles title="Data" counts={counts.filter((each) => !isProcess(each))} />
      <Tiles title="Jobs and queries" counts={counts.filter(isProcess)} />
    </>
  );
}
