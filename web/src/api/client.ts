// Requests to the gateway that served the page, in the tenant that the page's address names.

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if there was no answer. */
    readonly status: number,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function needsLogin(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 401 || error.status === 419);
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

export type Query = Record<string, string | number | boolean | string[] | null | undefined>;

export interface Options {
  query?: Query;
  body?: unknown;
  signal?: AbortSignal;
}

let csrfToken = "";

export function setCsrfToken(token: string): void {
  csrfToken = token;
}

export function tenantInAddress(): string | null {
  return new URLSearchParams(location.search).get("tenant");
}

/** An array repeats its parameter, and what is null or undefined is left out. */
export function queryString(query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, String(each)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** A number with more digits than a double holds becomes its text. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? "";
  const isLong = typeof value === "number" && source.length > 15 && String(value) !== source;
  return isLong ? source : value;
}

async function send<T>(url: string, init: RequestInit): Promise<T> {
  const headers = { "X-Requested-With": "XMLHttpRequest", ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new ApiError("The gateway does not answer.", 0, "Check that metagraph serve is running.");
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson ? JSON.parse(await response.text(), keepDigits) : null;
  if (response.ok) return answer;
  const message = answer?.errorMessage ?? answer?.msgDesc ?? `The answer was ${response.status}.`;
  throw new ApiError(message, response.status, answer?.errorHint);
}

/** `path` is under /api, such as "atlas/v2/glossary". An answer without content gives null. */
export function request<T>(method: string, path: string, options: Options = {}): Promise<T> {
  const tenant = tenantInAddress();
  const prefix = tenant ? `tenant/${encodeURIComponent(tenant)}/` : "";
  return send(`${prefix}api/${path}${queryString(options.query ?? {})}`, {
    method,
    headers: { "Content-Type": "application/json", "X-XSRF-HEADER": csrfToken },
    body: JSON.stringify(options.body),
    signal: options.signal,
  });
}

export function logIn(role: string, password: string): Promise<void> {
  const body = new URLSearchParams({ j_username: role, j_password: password });
  return send("j_spring_security_check", { method: "POST", body });
}

export function logOut(): Promise<void> {
  return send("logout.html", {});
}
