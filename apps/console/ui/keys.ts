import { useEffect, useEffectEvent } from "react";

/** Keys for the whole page, except where they already mean something. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const taken = `input, textarea, select, dialog${key === " " ? ", button:focus-visible, summary" : ""}`;
    if (ctrlKey || metaKey || altKey || !actions[key] || (target instanceof Element && target.closest(taken))) return;
    event.preventDefault();
    actions[key]();
  });
  useEffect(() => {
    const gone = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), { signal: gone.signal });
    return () => gone.abort();
  }, []);
}
