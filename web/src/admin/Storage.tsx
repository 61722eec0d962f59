// The worker's backlog, and the tenant's shards.

import { Split } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "../api/client";
import { useRead } from "../api/queries";
import { bytes, count, time } from "../ui/format";
import { Action, Field } from "../ui/forms";
import { Await, Notice, Problem } from "../ui/states";
import { Table } from "../ui/Table";

const LIVE = { refetchInterval: 2000 };

interface Maintenance {
  backlog: number | null;
  oldest_pending_at: string | null;
  last_position: number | null;
  numbered_at: string | null;
  retention: string | null;
  shards: number | null;
  worker_pid: number | null;
  last_error: string | null;
}

interface Shard {
  store: string;
  shard: number;
  bytes: number | null;
  estimated_cells: number | null;
  state: string;
  target_shards: number | null;
  progress: number | null;
  is_paused: boolean;
}

function Figure(props: { title: string; value?: string; children?: ReactNode }): ReactNode {
  return (
    <section className="card tile" aria-label={props.title}>
      <h3>{props.title}</h3>
      <span className="figure large">{props.value ?? "—"}</span>
      <small>{props.children}</small>
    </section>
  );
}

function Resharding({ shards }: { shards: Shard[] }): ReactNode {
  const moving = shards.find((shard) => shard.target_shards !== null);
  if (!moving) return null;
  const progress = moving.progress ?? 0;
  return (
    <section className="card padded stack tight">
      <h2>
        Resharding to {count(moving.target_shards ?? 0, "shard")}: {Math.round(progress * 100)}%
      </h2>
      <progress value={progress} aria-label="Resharding" />
      {moving.is_paused && <Notice>It waits for a transaction that has written.</Notice>}
    </section>
  );
}

function Shards({ shards }: { shards: Shard[] }): ReactNode {
  const largest = Math.max(1, ...shards.map((shard) => shard.bytes ?? 0));
  const sorted = shards.toSorted((a, b) => a.store.localeCompare(b.store) || a.shard - b.shard);
  return (
    <Table
      title="Shards"
      headings={["Store", "Shard", "State", "Size", "Cells, about"]}
      rows={sorted.map((shard) => [
        shard.store,
        shard.shard,
        <span key="state" className={`badge ${shard.state}`}>
          {shard.state}
        </span>,
        <span key="size" className="row">
          <progress value={shard.bytes ?? 0} max={largest} aria-label="Beside the largest" />
          {bytes(shard.bytes ?? 0)}
        </span>,
        shard.estimated_cells?.toLocaleString(),
      ])}
    />
  );
}

function Reshard({ shards }: { shards: number }): ReactNode {
  return (
    <Action
      icon={Split}
      label="Reshard"
      title="Reshard"
      action="Start"
      write={(fields) => request("PUT", "metagraph/shards", { query: { count: fields("count") } })}
    >
      <Field label="Shards" hint="The worker moves the cells while the tenant stays in use.">
        <input name="count" type="number" min={1} max={256} defaultValue={shards} required />
      </Field>
    </Action>
  );
}

export function Storage({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const maintenance = useRead<Maintenance>("metagraph/maintenance", LIVE);
  const shards = useRead<Shard[]>("metagraph/shards", LIVE);
  const size = shards.data?.reduce((sum, shard) => sum + (shard.bytes ?? 0), 0);
  return (
    <Await read={maintenance}>
      {(status) => (
        <>
          <div className="tiles">
            <Figure title="Worker backlog" value={status.backlog?.toLocaleString()}>
              {status.oldest_pending_at
                ? `Changes that wait, since ${time(status.oldest_pending_at)}`
                : "No change is waiting"}
            </Figure>
            <Figure title="Worker" value={status.worker_pid ? "Running" : "Resting"}>
              {status.numbered_at && `Last batch ${time(status.numbered_at)}`}
            </Figure>
            <Figure title="Events in the feed" value={status.last_position?.toLocaleString()}>
              {status.retention ? `Kept for ${status.retention}` : "Kept for ever"}
            </Figure>
            <Figure title="Size of the stores" value={size === undefined ? size : bytes(size)}>
              In {count(status.shards ?? 0, "shard")}
            </Figure>
          </div>
          {status.last_error && (
            <Problem error={new Error(`The worker says: ${status.last_error}`)} />
          )}
          <Await read={shards}>
            {(all) => (
              <>
                <Resharding shards={all} />
                <Shards shards={all} />
              </>
            )}
          </Await>
          {isAdmin && (
            <div className="row">
              <Reshard shards={status.shards ?? 1} />
            </div>
          )}
        </>
      )}
    </Await>
  );
}
