import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import {
  descriptionOf,
  type Header,
  nameOf,
  rowOf,
  type SearchResult,
  textOf,
  type Values,
} from "../api/model";
import { useRead } from "../api/queries";
import { paths, useParameters } from "./address";
import { Marks, TypeIcon } from "./entities";

const PAGE_SIZE = 25;

function usePage(): number {
  return Math.max(Math.trunc(Number(useParameters()[0].get("page"))) || 1, 1);
}

/** Reads the page of a basic search that the address names. Without a text, it is by name. */
export function useHits(parameters: Values, keepsPrevious = true): UseQueryResult<SearchResult> {
  const page = { limit: PAGE_SIZE, offset: (usePage() - 1) * PAGE_SIZE, attributes: ["comment"] };
  const order = parameters.query ? {} : { sortBy: "name" };
  return useRead("atlas/v2/search/basic", {
    body: { ...order, ...parameters, ...page },
    keepsPrevious,
  });
}

function Hit({ header }: { header: Header }): ReactNode {
  const row = rowOf(header);
  const owner = textOf(header.attributes.owner);
  return (
    <li className="hit">
      <TypeIcon type={header.typeName} />
      <div className="grow">
        <div className="row wrap">
          <Link className="name" to={paths.entity(header.guid)}>
            {nameOf(row)}
          </Link>
          <small>{header.typeName}</small>
          {header.status === "DELETED" && <span className="badge danger">Deleted</span>}
          <Marks header={header} />
        </div>
        <code className="clip muted">{row.qualified_name}</code>
        <p className="clamp">{descriptionOf(header)}</p>
      </div>
      {owner && <small className="owner clip">{owner}</small>}
    </li>
  );
}

export function Hits({ result }: { result: SearchResult }): ReactNode {
  const [, change] = useParameters();
  const page = usePage();
  const pages = Math.ceil(result.approximateCount / PAGE_SIZE);
  return (
    <>
      <ul className="card" aria-label="Results">
        {result.entities?.map((header) => (
          <Hit key={header.guid} header={header} />
        ))}
      </ul>
      {(pages > 1 || page > 1) && (
        <nav className="row end" aria-label="Pages">
          <span className="muted">
            Page {page} of {pages.toLocaleString()}
          </span>
          <button
            type="button"
            disabled={page === 1}
            onClick={() => change({ page: Math.min(page - 1, pages) })}
          >
            <ChevronLeft /> Previous
          </button>
          <button type="button" disabled={page >= pages} onClick={() => change({ page: page + 1 })}>
            Next <ChevronRight />
          </button>
        </nav>
      )}
    </>
  );
}
