import { useSyncExternalStore } from "react";

// Not a cookie, which a browser would also send to every other port of this machine.
const KEY = "sealine-token";

export const currentToken = () => localStorage.getItem(KEY) ?? undefined;

export function setToken(token: string | undefined): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  dispatchEvent(new Event("storage"));
}

/** The server's link has the token after "#", which a browser never sends. */
function takeFromLink(): void {
  const [place = "", query] = location.hash.split("?");
  const token = new URLSearchParams(query).get("token");
  if (!token) return;
  history.replaceState(null, "", place);
  setToken(token);
}

takeFromLink();
addEventListener("hashchange", takeFromLink);

function subscribe(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  return () => removeEventListener("storage", onChange);
}

export const useToken = () => useSyncExternalStore(subscribe, currentToken);
