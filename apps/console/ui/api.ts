import { useCallback, useEffect, useState } from "react";
import { currentToken, setToken } from "./token.ts";

interface Asking {
  /** POST by default if there is a body, and otherwise GET. */
  method?: string;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  token?: string;
}

/** `path` follows /api. A refusal is thrown, in the server's words. */
export async function request(path: string, asking: Asking = {}): Promise<Response> {
  const { body, method = body === undefined ? "GET" : "POST", headers, signal, token = currentToken() } = asking;
  const response = await fetch(`api${path}`, {
    method,
    signal,
    headers: {
      ...headers,
      authorization: `Bearer ${token}`,
      ...(body !== undefined && { "content-type": "application/json" }),
    },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server does not answer. Is it still running?")));
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === currentToken()) setToken(undefined);
    throw new Error("That is not this server's token.");
  }
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The server answered with status ${response.status}.`);
}

export async function api<Result = void>(path: string, asking?: Asking): Promise<Result> {
  const response = await request(path, asking);
  return response.status === 204 ? (undefined as Result) : response.json();
}

/** A URL that needs no header, for an audio element, a WebSocket or a download. */
export async function urlWithPass(path: string): Promise<string> {
  const { pass } = await api<{ pass: string }>("/passes", { body: { path: `/api${path}` } });
  return new URL(`api${path}${path.includes("?") ? "&" : "?"}pass=${pass}`, location.href).href;
}

export interface Resource<Data> {
  /** While another path loads, this is still the last one's. */
  data?: Data;
  error?: unknown;
  isLoading: boolean;
  reload(): void;
}

/** Gets `path`, and again every `everyMs` while the page is in view. With no path it waits. */
export function useApi<Data>(path: string | undefined, { everyMs }: { everyMs?: number } = {}): Resource<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: unknown }>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((count) => count + 1), []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round asks again
  useEffect(() => {
    if (path === undefined) return undefined;
    const left = new AbortController();
    api<Data>(path, { signal: left.signal }).then(
      (data) => left.signal.aborted || setState({ path, data }),
      (error) =>
        left.signal.aborted || setState((last) => ({ path, error, data: last.path === path ? last.data : undefined })),
    );
    return () => left.abort();
  }, [path, round]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the wait starts when an answer has come
  useEffect(() => {
    if (!everyMs || state.path !== path) return undefined;
    // A hidden page gets no animation frames.
    let frame = 0;
    const timer = setTimeout(() => {
      frame = requestAnimationFrame(reload);
    }, everyMs);
    return () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }, [state, path, everyMs]);

  return { data: state.data, error: state.error, isLoading: state.path !== path, reload };
}
