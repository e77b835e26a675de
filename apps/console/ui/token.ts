import { useSyncExternalStore } from "react";
import { withQuery } from "./address.ts";

// Not a cookie, which a browser would also send to every other port of this machine.
const KEY = "sealine-token";

export const currentToken = () => localStorage.getItem(KEY) ?? undefined;

export function setToken(token: string | undefined): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  dispatchEvent(new Event("storage"));
}

/** The server's link has the token after "#", which a browser never sends. */
export function takeTokenFromLink(): void {
  const [place = "", query] = location.hash.split("?");
  const { token, ...rest } = Object.fromEntries(new URLSearchParams(query));
  if (!token) return;
  history.replaceState(null, "", withQuery(place, rest));
  setToken(token);
}

function subscribe(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

export const useToken = () => useSyncExternalStore(subscribe, currentToken);
