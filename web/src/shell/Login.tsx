import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { logIn } from "../api/client";
import { queries } from "../api/queries";
import { useTitle } from "../ui/address";
import { Field, type Fields, fieldsOf } from "../ui/forms";
import { Problem } from "../ui/states";

export function LoginForm({ lastRole }: { lastRole?: string }): ReactNode {
  const login = useMutation({
    mutationFn: async (fields: Fields) => {
      await logIn(fields("role"), fields("password"));
      // Another role must not see what the page has kept.
      if (lastRole && fields("role") !== lastRole) location.reload();
      else await queries.invalidateQueries();
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        login.mutate(fieldsOf(event.currentTarget));
      }}
    >
      <Field label="Role">
        {/* biome-ignore lint/a11y/noAutofocus: the page has nothing else. */}
        <input name="role" autoComplete="username" defaultValue={lastRole} required autoFocus />
      </Field>
      <Field label="Password">
        <input name="password" type="password" autoComplete="current-password" />
      </Field>
      <Problem error={login.error} />
      <button type="submit" className="primary" disabled={login.isPending}>
        Log in
      </button>
    </form>
  );
}

export function LoginPage(): ReactNode {
  useTitle("Log in");
  return (
    <main className="login">
      <div className="card stack">
        <h1 className="row">
          <img src="app/icon.svg" alt="" width={32} height={32} /> metagraph
        </h1>
        <p className="muted">Log in with your PostgreSQL role.</p>
        <LoginForm />
      </div>
    </main>
  );
}
