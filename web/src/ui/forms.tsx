// Forms that write. One that fails stays open with what was typed, and says why.

import { type LucideIcon, X } from "lucide-react";
import { type ReactNode, useId, useRef, useState } from "react";
import { useWrite } from "../api/queries";
import { Problem } from "./states";

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      className="icon"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <props.icon />
    </button>
  );
}

export function Field(props: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children.
    <label className="field">
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
    </label>
  );
}

/** The text of the field with that name. */
export interface Fields {
  (name: string): string;
  /** What it had when the form opened. Writing only what differs spares others' changes. */
  before: (name: string) => string;
  isChanged: (name: string) => boolean;
}

export function fieldsOf(form: HTMLFormElement, opening = new FormData()): Fields {
  const reader = (data: FormData) => (name: string) => String(data.get(name) ?? "");
  const [now, before] = [reader(new FormData(form)), reader(opening)];
  return Object.assign(now, { before, isChanged: (name: string) => now(name) !== before(name) });
}

/** For `ref`: moves the focus to the element's first field, and back when the element goes. */
function holdFocus(element: HTMLElement | null): () => void {
  const opener = document.activeElement as HTMLElement | null;
  if (element instanceof HTMLDialogElement) element.showModal();
  element?.querySelector<HTMLElement>("input, select, textarea")?.focus();
  return () => queueMicrotask(() => opener?.focus());
}

export function InPlace({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="stack tight" ref={holdFocus}>
      {children}
    </div>
  );
}

/** Of a field that holds several values with commas between. */
export function listed(text: string): string[] {
  return text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
}

export interface FormProps {
  action: string;
  isDangerous?: boolean;
  write: (fields: Fields) => Promise<unknown>;
  close: () => void;
  children?: ReactNode;
}

export function Form({ action, isDangerous, write, close, children }: FormProps): ReactNode {
  const writing = useWrite(write);
  const opening = useRef<FormData>(undefined);
  return (
    <form
      ref={(form) => {
        if (form) opening.current ??= new FormData(form);
      }}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (writing.isPending) return;
        writing.mutate(fieldsOf(event.currentTarget, opening.current), { onSuccess: close });
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget, defaultPrevented }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
        if (key === "Escape" && !defaultPrevented) close();
      }}
    >
      {children}
      <Problem error={writing.error} />
      <div className="row end">
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button
          type="submit"
          className={isDangerous ? "primary danger" : "primary"}
          disabled={writing.isPending}
        >
          {action}
        </button>
      </div>
    </form>
  );
}

/** Without `close` it cannot be dismissed. */
export function Dialog(props: {
  title: string;
  close?: () => void;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <dialog
      ref={holdFocus}
      aria-labelledby={id}
      closedby={props.close ? "closerequest" : "none"}
      onClose={props.close}
    >
      <header className="row">
        <h2 id={id} className="grow">
          {props.title}
        </h2>
        {props.close && <IconButton icon={X} label="Close" onClick={props.close} />}
      </header>
      {props.children}
    </dialog>
  );
}

/** A button that opens a form in a dialog. It shows `label`, or else just its icon. */
export function Action(
  props: Omit<FormProps, "close"> & { title: string; label?: string; icon: LucideIcon },
): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      {props.label ? (
        <button type="button" onClick={() => setOpen(true)}>
          <props.icon /> {props.label}
        </button>
      ) : (
        <IconButton icon={props.icon} label={props.title} onClick={() => setOpen(true)} />
      )}
      {isOpen && (
        <Dialog title={props.title} close={close}>
          <Form {...props} close={close} />
        </Dialog>
      )}
    </>
  );
}
