import { Compass, DatabaseZap } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Link, Route, Routes, useLocation } from "react-router";
import { AdminPage } from "../admin/AdminPage";
import { needsLogin } from "../api/client";
import { NO_TYPES, TypesContext, useTypesQuery } from "../api/definitions";
import { type Session, useSession } from "../api/session";
import { BrowsePage } from "../browse/BrowsePage";
import { EntityPage } from "../entity/EntityPage";
import { GlossaryPage } from "../glossary/GlossaryPage";
import { TermPage } from "../glossary/TermPage";
import { DslPage } from "../search/DslPage";
import { SearchPage } from "../search/SearchPage";
import { TypesPage } from "../types/TypesPage";
import { Dialog } from "../ui/forms";
import { Await, Empty, Problem } from "../ui/states";
import { LoginForm, LoginPage } from "./Login";
import { TopBar } from "./TopBar";

function Pages(): ReactNode {
  const unknown = (
    <Empty icon={Compass} title="There is no such page">
      <Link to="/">Search the catalog</Link>
    </Empty>
  );
  return (
    <ErrorBoundary
      resetKeys={[useLocation()]}
      fallbackRender={({ error }) => (
        <Problem error={new Error(`This page could not be shown. ${error}`)} />
      )}
    >
      <Routes>
        <Route index element={<SearchPage />} />
        <Route path="dsl" element={<DslPage />} />
        <Route path="browse" element={<BrowsePage />} />
        <Route path="entity/:guid/:tab?" element={<EntityPage />} />
        <Route path="glossary/:guid?" element={<GlossaryPage />} />
        <Route path="term/:guid" element={<TermPage />} />
        <Route path="tags" element={<TypesPage key="tags" isOfTags />} />
        <Route path="types" element={<TypesPage key="types" />} />
        <Route path="admin/:tab?" element={<AdminPage />} />
        <Route path="*" element={unknown} />
      </Routes>
    </ErrorBoundary>
  );
}

function NoTenant({ role }: { role: string }): ReactNode {
  return (
    <Empty icon={DatabaseZap} title="You have no catalog yet">
      <p>An administrator can make one and let you in:</p>
      <pre>
        SELECT metagraph.create_tenant('default');{"\n"}
        SELECT metagraph.grant_tenant('default', '{role.replaceAll("'", "''")}', 'read');
      </pre>
    </Empty>
  );
}

function Catalog({ session }: { session: Session }): ReactNode {
  const hasTenant = session.tenants.length > 0;
  const types = useTypesQuery(hasTenant);
  return (
    <TypesContext value={types.data ?? NO_TYPES}>
      <TopBar session={session} />
      <main>
        {hasTenant ? (
          <Await read={types}>{() => <Pages />}</Await>
        ) : (
          <NoTenant role={session.role} />
        )}
      </main>
    </TypesContext>
  );
}

/** When a session ends, the page stays beneath the login, with whatever was being typed. */
export function App(): ReactNode {
  const session = useSession();
  if (session.data === undefined) return <Await read={session}>{() => null}</Await>;
  if (session.data === null) return <LoginPage />;
  return (
    <>
      <Catalog session={session.data} />
      {needsLogin(session.error) && (
        <Dialog title="Your session has ended">
          <LoginForm lastRole={session.data.role} />
        </Dialog>
      )}
    </>
  );
}
