import { useEffect, useEffectEvent } from "react";

/** Keys for the whole page, except where they already mean something. A button keeps Space unless it yields it. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const taken = `input, textarea, select, dialog${key === " " ? ", button:not([data-yields-space]), summary" : ""}`;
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
