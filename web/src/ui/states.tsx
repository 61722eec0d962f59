// What stands in for content that is on its way, has failed, or is empty.

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";

export function Loading(): ReactNode {
  return <div className="loading" role="status" aria-label="Loading" />;
}

export function Problem({ error, retry }: { error: Error | null; retry?: () => void }): ReactNode {
  if (!error) return null;
  return (
    <div className="banner danger" role="alert">
      <CircleAlert />
      <div className="grow">
        <p className="sentence">{error.message}</p>
        {error instanceof ApiError && error.hint && <p className="hint">{error.hint}</p>}
      </div>
      {retry && (
        <button type="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="banner" role="status">
      <Info />
      <p className="grow">{children}</p>
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

/** An answer stays up when reading it again fails, so that a form within it is not lost. */
export function Await<T>(props: {
  read: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = props.read;
  return (
    <>
      <Problem error={error} retry={refetch} />
      {data === undefined ? !error && <Loading /> : props.children(data)}
    </>
  );
}
