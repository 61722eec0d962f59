// The state of a view lives in its address.

import { useEffect, useState } from "react";
import { useSearchParams } from "react-router";
import { type Query, queryString } from "../api/client";

export const paths = {
  search: (query: Query) => `/${queryString(query)}`,
  entity: (guid: string, tab = "", query: Query = {}) =>
    `/entity/${guid}${tab && `/${tab}`}${queryString(query)}`,
  term: (guid: string) => `/term/${guid}`,
  type: (name: string) => `/types${queryString({ name })}`,
  tag: (name: string) => `/tags${queryString({ name })}`,
};

export type ChangeParameters = (changes: Query, options?: { replace: boolean }) => void;

/** A change keeps the parameters that it does not name, and removes those that are empty. */
export function useParameters(): [URLSearchParams, ChangeParameters] {
  const [parameters, set] = useSearchParams();
  const change: ChangeParameters = (changes, options) => {
    const next = new URLSearchParams(parameters);
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const each of [value || []].flat()) next.append(name, String(each));
    }
    set(next, options);
  };
  return [parameters, change];
}

/** `value`, once it has stayed the same for a moment. */
export function useSettled<T extends string>(value: T, milliseconds = 120): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · metagraph`;
  }, [title]);
}
