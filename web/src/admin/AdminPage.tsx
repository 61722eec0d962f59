import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useRead } from "../api/queries";
import type { Tenant } from "../api/session";
import { useTitle } from "../ui/address";
import { Await, Empty } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { DeadLetters } from "./DeadLetters";
import { Policies } from "./Policies";
import { Storage } from "./Storage";
import { Tenants } from "./Tenants";

const TABS = ["storage", "dead-letters", "policies", "tenants"];

function Content({ tab, tenant }: { tab: string; tenant: Tenant }): ReactNode {
  const isAdmin = tenant.level === "admin";
  if (tab === "tenants") return <Tenants />;
  if (tab === "dead-letters") return <DeadLetters mayWrite={tenant.level !== "read"} />;
  if (tab === "storage") return <Storage isAdmin={isAdmin} />;
  if (isAdmin) return <Policies />;
  return (
    <Empty icon={Lock} title="Only administrators see the policies">
      <p>Your level in this tenant is {tenant.level}.</p>
    </Empty>
  );
}

export function AdminPage(): ReactNode {
  const asked = useParams().tab;
  const tab = TABS.find((each) => each === asked) ?? "storage";
  const tenant = useRead<Tenant>("metagraph/tenant");
  useTitle("Administration");
  return (
    <div className="entity">
      <header className="page-head">
        <div className="row title">
          <h1>Administration</h1>
          {tenant.data && <span className="badge">{tenant.data.name}</span>}
        </div>
        <Tabs names={TABS} current={tab} pathOf={(name) => `/admin/${name}`} />
      </header>
      <div className="page">
        <Await read={tenant}>{(own) => <Content tab={tab} tenant={own} />}</Await>
      </div>
    </div>
  );
}
