// Who is logged in, and what they may do.

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { needsLogin, request, setCsrfToken, tenantInAddress } from "./client";
import { SESSION, useRead } from "./queries";

export type Level = "read" | "write" | "admin";

/** Of one on another server, only the name and the data source are known. */
export interface Tenant {
  name: string;
  data_source: string;
  level: Level | null;
  shards: number | null;
  created_at: string | null;
  is_frozen: boolean;
  moving_to: string | null;
}

export interface Session {
  role: string;
  csrf_token: string;
  own_tenant: string;
  tenants: Tenant[];
}

/** It also puts a tenant in the address, so that a copied link leads everyone to the same page. */
async function readSession(): Promise<Session> {
  const session = await request<Session>("GET", SESSION);
  setCsrfToken(session.csrf_token);
  const names = session.tenants.map((each) => each.name);
  const tenant = names.includes(session.own_tenant) ? session.own_tenant : names[0];
  if (tenant && !tenantInAddress()) {
    history.replaceState(history.state, "", addressOfTenant(tenant, location.hash));
  }
  return session;
}

export function addressOfTenant(tenant: string, hash = "#/"): string {
  return `?${new URLSearchParams({ tenant })}${hash}`;
}

/** Null until the first login. If a session ends, it stays, with an error. */
export function useSession(): UseQueryResult<Session | null> {
  return useQuery({
    queryKey: [SESSION],
    queryFn: ({ client }) =>
      readSession().catch((error) => {
        if (needsLogin(error) && !client.getQueryData([SESSION])) return null;
        throw error;
      }),
    refetchOnMount: false,
  });
}

export function useHasLevel(level: "write" | "admin"): boolean {
  const own = useRead<Tenant>("metagraph/tenant").data?.level;
  return own === "admin" || own === level;
}

/** By levels and policies. What depends on the tag or label is offered, and the server decides. */
export function usePrivileges(guid: string): (privilege: string) => boolean {
  const { data } = useRead<{ privilege: string; allowed: boolean | null }[]>("metagraph/access", {
    query: { guid },
  });
  return (wanted) =>
    data?.some((row) => row.privilege === wanted && row.allowed !== false) ?? false;
}
