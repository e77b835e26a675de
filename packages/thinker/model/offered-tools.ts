import { errandTools, type ToolDescription, type View } from "#core";
import { TOOL } from "./built-in-tools.ts";
import { type Controls, controlTools, parametersOf } from "./controls.ts";

/** Of the tools that were found or used, this many of the latest stay in the request. */
const MAX_FOUND = 15;

export interface ToolMenu extends Controls {
  /** In every request. */
  tools: readonly ToolDescription[];
  /** In a request only once `find_tools` has given them. */
  findable: readonly ToolDescription[];
}

/** The tools for one request. Those that never change come first, for the sake of the endpoint's cache. */
export function offeredTools(menu: ToolMenu, view: View): ToolDescription[] {
  const mentioned = view.entries.flatMap((entry) => {
    if (entry.role !== "tool") return [];
    const found = entry.name === TOOL.findTools && entry.result?.status === "ok" ? entry.result.value : entry.name;
    return Array.isArray(found) ? found : [found];
  });
  const findable = new Map(menu.findable.map((tool) => [tool.name, tool]));
  const latest = [...new Set(mentioned.toReversed())]
    .flatMap((name) => findable.get(String(name)) ?? [])
    .slice(0, MAX_FOUND);
  const ofErrand = [...(view.call.errand ? errandTools(view.call.errand) : [])].map(
    ([name, { description, schema }]) => ({
      name,
      description,
      parameters: parametersOf(schema),
    }),
  );
  return [
    ...menu.tools,
    ...ofErrand,
    ...controlTools(menu, view),
    ...latest.sort((a, b) => a.name.localeCompare(b.name)),
  ];
}
