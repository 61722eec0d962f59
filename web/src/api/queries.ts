// Reads are cached, and a write makes them stale.

import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  queryOptions,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { needsLogin, type Query, request } from "./client";

export const SESSION = "metagraph/session";
export const DEFINITIONS = "atlas/v2/types/typedefs";

/** The session's own failure is what brings up the login. */
function checkSession(error: Error): void {
  if (needsLogin(error)) {
    void queries.invalidateQueries({ queryKey: [SESSION] }, { cancelRefetch: false });
  }
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => {
      if (queryKey[0] !== SESSION) checkSession(error);
    },
  }),
  mutationCache: new MutationCache({ onError: checkSession }),
  defaultOptions: {
    // The gateway does the retrying, and may well be on this machine when that is offline.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export interface Read {
  query?: Query;
  /** Makes it a POST. */
  body?: unknown;
  enabled?: boolean;
  /** Shows the last answer until that to new arguments has come. */
  keepsPrevious?: boolean;
  refetchInterval?: number;
}

export function readOptions<T>(path: string, { query, body, keepsPrevious, ...rest }: Read = {}) {
  return queryOptions({
    queryKey: [path, query, body],
    queryFn: ({ signal }) => request<T>(body ? "POST" : "GET", path, { query, body, signal }),
    ...(keepsPrevious && { placeholderData: keepPreviousData }),
    ...rest,
  });
}

export function useRead<T>(path: string, read?: Read): UseQueryResult<T> {
  return useQuery(readOptions<T>(path, read));
}

/** It is pending until the page shows what it wrote. The definitions are too large to read again. */
export function useWrite<Input = void>(
  write: (input: Input) => Promise<unknown>,
): UseMutationResult<unknown, Error, Input> {
  return useMutation({
    mutationFn: write,
    onSuccess: () =>
      queries.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== DEFINITIONS }),
  });
}
