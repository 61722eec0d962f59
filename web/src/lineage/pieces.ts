// Reads the pieces of lineage that the address asks for.

import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { isNotFound } from "../api/client";
import { queries, readOptions } from "../api/queries";
import { DIRECTIONS, type Direction, type Piece, type Step, sideKey } from "./graph";

/** The neighbours that a hub shows at first, and for each expansion. */
const FANOUT = 8;
const EXPANDED_FANOUT = 256;

export interface Extent {
  root: string;
  depth: number;
  /** Milliseconds since 1970. */
  asOf: string | null;
  /** The keys of sides, once for each time that one was expanded. */
  expanded: string[];
}

async function readPiece(
  guid: string,
  direction: Direction,
  query: { depth: number; fanout: number; limit: number; asOf: string | null },
): Promise<Piece> {
  const path = `metagraph/entity/${encodeURIComponent(guid)}/graph`;
  const options = readOptions<Step[]>(path, { query: { ...query, direction } });
  return { direction, steps: await queries.fetchQuery({ ...options, staleTime: 5_000 }) };
}

function readPieces({ root, depth, asOf, expanded }: Extent): Promise<Piece[]> {
  const around = DIRECTIONS.map((direction) =>
    readPiece(root, direction, { depth, fanout: FANOUT, limit: 1000, asOf }),
  );
  const further = [...Map.groupBy(expanded, (key) => key)].flatMap(([key, times]) => {
    const guid = key.slice(key.indexOf(":") + 1);
    const direction = DIRECTIONS.find((each) => sideKey(each, guid) === key);
    if (!direction) return [];
    const fanout = EXPANDED_FANOUT * times.length;
    // At another time, an entity that was expanded may not exist.
    return readPiece(guid, direction, { depth: 1, fanout, limit: 4 * fanout, asOf }).catch(
      (error) => {
        if (isNotFound(error)) return { direction, steps: [] };
        throw error;
      },
    );
  });
  return Promise.all([...around, ...further]);
}

/** Until the new pieces have come, it has the last ones, and the extent that they are of. */
export function usePieces(extent: Extent): UseQueryResult<Extent & { pieces: Piece[] }> {
  return useQuery({
    queryKey: ["lineage", extent],
    queryFn: async () => ({ ...extent, pieces: await readPieces(extent) }),
    placeholderData: keepPreviousData,
  });
}
