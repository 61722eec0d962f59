import type { ReactNode } from "react";

/** A titled part of a side bar, with a button beside the title. */
export function Section(props: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack tight" aria-label={props.title}>
      <header className="row">
        <h3 className="grow">{props.title}</h3>
        {props.action}
      </header>
      {props.children}
    </section>
  );
}

export function None({ children }: { children: ReactNode }): ReactNode {
  return <p className="muted">{children}</p>;
}
