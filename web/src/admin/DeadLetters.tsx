import { MailCheck, RotateCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "../api/client";
import { useRead } from "../api/queries";
import { time } from "../ui/format";
import { Action } from "../ui/forms";
import { Await, Empty } from "../ui/states";

const PATH = "metagraph/dead-letters";

interface Letter {
  id: number;
  failed_at: string;
  topic: string;
  partition: number | null;
  record_offset: number | null;
  error_code: string;
  reason: string;
  /** The start of the message, or of the bytes that were none. */
  excerpt: string | null;
}

function Card({ letter, mayWrite }: { letter: Letter; mayWrite: boolean }): ReactNode {
  const { id, topic, partition, record_offset } = letter;
  return (
    <section className="card padded stack tight" aria-label={`Dead letter ${id}`}>
      <div className="row wrap">
        <h2>#{id}</h2>
        <span className="badge danger">{letter.error_code}</span>
        <small className="grow">
          {topic}
          {partition !== null && `, partition ${partition}`}
          {record_offset !== null && `, offset ${record_offset}`} · {time(letter.failed_at)}
        </small>
        {mayWrite && (
          <>
            <Action
              icon={RotateCw}
              label="Retry"
              title={`Retry dead letter ${id}`}
              action="Retry"
              write={() => request("POST", PATH, { query: { id } })}
            >
              <p>It is applied now, over what later messages said of the same attributes.</p>
            </Action>
            <Action
              icon={Trash2}
              label="Discard"
              title={`Discard dead letter ${id}`}
              action="Discard"
              isDangerous
              write={() => request("DELETE", PATH, { query: { id } })}
            />
          </>
        )}
      </div>
      <p className="text sentence">{letter.reason}</p>
      <details>
        <summary>The message</summary>
        <pre>{letter.excerpt}</pre>
      </details>
    </section>
  );
}

export function DeadLetters({ mayWrite }: { mayWrite: boolean }): ReactNode {
  const [limit, setLimit] = useState(25);
  const read = useRead<Letter[]>(PATH, { query: { limit: limit + 1 }, keepsPrevious: true });
  if (read.data?.length === 0) {
    return (
      <Empty icon={MailCheck} title="No dead letters">
        <p>A hook's message that cannot be applied would wait here.</p>
      </Empty>
    );
  }
  return (
    <Await read={read}>
      {(letters) => (
        <>
          {letters.slice(0, limit).map((letter) => (
            <Card key={letter.id} letter={letter} mayWrite={mayWrite} />
          ))}
          {letters.length > limit && (
            <button type="button" onClick={() => setLimit(limit * 3)}>
              Show earlier ones
            </button>
          )}
        </>
      )}
    </Await>
  );
}
