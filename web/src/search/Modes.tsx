import type { ReactNode } from "react";
import { NavLink } from "react-router";

export function Modes(): ReactNode {
  return (
    <nav className="segments" aria-label="Kind of search">
      <NavLink to="/" end>
        Words
      </NavLink>
      <NavLink to="/dsl">DSL</NavLink>
    </nav>
  );
}
