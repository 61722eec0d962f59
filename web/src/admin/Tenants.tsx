import type { ReactNode } from "react";
import { addressOfTenant, type Tenant, useSession } from "../api/session";
import { time } from "../ui/format";
import { Table } from "../ui/Table";

function stateOf({ moving_to, is_frozen, data_source }: Tenant): string {
  if (moving_to) return `Moving to ${moving_to}`;
  if (data_source !== "local") return "On another server";
  return is_frozen ? "Frozen" : "Active";
}

export function Tenants(): ReactNode {
  const tenants = useSession().data?.tenants ?? [];
  return (
    <>
      <Table
        title="Tenants"
        headings={["Name", "Your level", "Shards", "Data source", "State", "Created"]}
        rows={tenants.map((tenant) => [
          <a key="name" href={addressOfTenant(tenant.name, "#/admin")}>
            {tenant.name}
          </a>,
          tenant.level,
          tenant.shards,
          tenant.data_source,
          stateOf(tenant),
          tenant.created_at && time(tenant.created_at),
        ])}
      />
      <p className="muted">
        <code>metagraph tenant</code> creates, shares, moves and drops tenants.
      </p>
    </>
  );
}
