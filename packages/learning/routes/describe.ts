import type { Route, RouteStep } from "#core";

/** What a step does, as in "press 2 (billing)". */
function describeStep({ keys, words, fact, last, option }: RouteStep): string {
  if (fact) return `key in the ${last ? `last ${last} digits of the ` : ""}${fact}${keys ? ` and ${keys}` : ""}`;
  if (keys) return `press ${keys}${option ? ` (${option})` : ""}`;
  return words ? `say "${words}"` : "answer the question";
}

/** A route in one line. */
export function describeRoute({ steps, deadEnds, doubted }: Route): string {
  const way = steps.map(describeStep).join(", then ");
  const sentences = [
    way && `In the menus, ${way}.`,
    doubted && "That may have changed.",
    ...deadEnds.map((end) => `It is no use to choose ${end.map(({ option }) => option).join(", then ")}.`),
  ];
  return sentences.filter(Boolean).join(" ") || "No way through the menus is known.";
}
