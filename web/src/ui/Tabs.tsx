import type { ReactNode } from "react";
import { Link } from "react-router";
import { words } from "./format";

export function Tabs(props: {
  names: string[];
  current: string;
  pathOf: (name: string) => string;
}): ReactNode {
  return (
    <nav className="tabs" aria-label="Tabs">
      {props.names.map((name) => (
        <Link key={name} to={props.pathOf(name)} aria-current={name === props.current && "page"}>
          {words(name.replace("-", "_"))}
        </Link>
      ))}
    </nav>
  );
}
