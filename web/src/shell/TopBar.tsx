import { useMutation } from "@tanstack/react-query";
import { LogOut, Moon, Sun } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link, NavLink, useMatch, useNavigate } from "react-router";
import { logOut, tenantInAddress } from "../api/client";
import { addressOfTenant, type Session } from "../api/session";
import { paths } from "../ui/address";
import { EntityFinder } from "../ui/EntityFinder";
import { IconButton } from "../ui/forms";
import { Problem } from "../ui/states";
import { useTheme } from "./theme";

const SECTIONS = ["Browse", "Glossary", "Tags", "Types", "Admin"];

function focusSearchOnSlash(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest("input, textarea, select, dialog");
  const isShortcut =
    event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !isTyping;
  if (!isShortcut) return;
  event.preventDefault();
  document.querySelector<HTMLElement>("search input")?.focus();
}

function TenantSwitch({ session }: { session: Session }): ReactNode {
  const current = tenantInAddress();
  if (!current) return null;
  return (
    <select
      aria-label="Tenant"
      title="Tenant"
      value={current}
      onChange={(event) => location.assign(addressOfTenant(event.target.value))}
    >
      {[...new Set([...session.tenants.map((tenant) => tenant.name), current])].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function TopBar({ session }: { session: Session }): ReactNode {
  const navigate = useNavigate();
  const theme = useTheme();
  const isOnSearchPage = useMatch("/");
  const logout = useMutation({
    mutationFn: logOut,
    onSuccess: () => location.assign(location.pathname),
  });
  useEffect(() => {
    addEventListener("keydown", focusSearchOnSlash);
    return () => removeEventListener("keydown", focusSearchOnSlash);
  }, []);
  return (
    <>
      <header className="top-bar">
        <Link to="/" className="brand row">
          <img src="app/icon.svg" alt="" width={26} height={26} /> metagraph
        </Link>
        <nav className="row" aria-label="Sections">
          <NavLink to="/" end>
            Search
          </NavLink>
          {SECTIONS.map((section) => (
            <NavLink key={section} to={`/${section.toLowerCase()}`}>
              {section}
            </NavLink>
          ))}
        </nav>
        <div className="grow">
          {!isOnSearchPage && (
            <search>
              <EntityFinder
                label="Find anything"
                pick={(entity) => navigate(paths.entity(entity.guid))}
                submit={(q) => navigate(paths.search({ q }))}
              />
            </search>
          )}
        </div>
        <TenantSwitch session={session} />
        <IconButton
          icon={theme.isDark ? Sun : Moon}
          label={theme.isDark ? "Light theme" : "Dark theme"}
          onClick={theme.toggle}
        />
        <span className="muted clip">{session.role}</span>
        <IconButton icon={LogOut} label="Log out" onClick={() => logout.mutate()} />
      </header>
      <Problem error={logout.error} />
    </>
  );
}
