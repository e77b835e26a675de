import { z } from "zod";
import { FALLBACK, OWNER, type Proposal, type ToolDescription, type ToolRequest, type View } from "#core";
import { valueAt } from "#language";
import { TOOL } from "./built-in-tools.ts";

export interface Controls {
  procedures: readonly string[];
  hasFallback: boolean;
  /** What each named destination is for. */
  transfers?: Record<string, { description?: string }>;
}

const NO_PARAMETERS = { type: "object", properties: {} };

/** A part that a model gets wrong is left out, since it must always be able to hang up. */
const verdict = z.object({
  status: z.enum(["done", "failed", "needs_info", "call_back"]),
  summary: z.string().catch("").describe("For your client: what came of the call"),
  missing: z.array(z.string()).optional().catch(undefined).describe("For needs_info: the facts that they asked for"),
  callBackAt: z.iso
    .datetime({ offset: true })
    .optional()
    .catch(undefined)
    .describe("For call_back: ISO 8601, with offset"),
});

export function parametersOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return parameters;
}

const ERRAND_CONTROLS: ToolDescription[] = [
  { name: TOOL.endCall, description: "Hang up. Say goodbye in the same reply.", parameters: parametersOf(verdict) },
  {
    name: TOOL.pressKeys,
    description: "Press keys in a phone menu: digits, * and #, or a secret's placeholder. Say nothing with it.",
    parameters: { type: "object", properties: { keys: { type: "string" } }, required: ["keys"] },
  },
];

function destinationsOf({ hasFallback }: Controls, view: View): string[] {
  return [...new Set([...view.destinations, ...(hasFallback && !view.errand ? [FALLBACK] : [])])];
}

function transferTool(controls: Controls, view: View): ToolDescription[] {
  const names = destinationsOf(controls, view);
  const description = "Put the caller through to a person.";
  if (names.length === 0) return [];
  if (names.every((name) => name === FALLBACK))
    return [{ name: TOOL.transferCall, description, parameters: NO_PARAMETERS }];
  const purposes = { [OWNER]: "your client, if they want the account holder", [FALLBACK]: "anything else" };
  const listed = names.map((name) => {
    const purpose = controls.transfers?.[name]?.description ?? valueAt(purposes, name);
    return purpose ? `${name}: ${purpose}` : name;
  });
  const properties = {
    to: { type: "string", enum: names, description: listed.join("; ") },
    briefing: { type: "string", description: "One or two sentences for whoever takes the call" },
  };
  return [{ name: TOOL.transferCall, description, parameters: { type: "object", properties, required: ["to"] } }];
}

/** Tools that are decisions for the loop, and have no result. */
export function controlTools(controls: Controls, view: View): ToolDescription[] {
  const { procedures } = controls;
  if (view.errand) return [...ERRAND_CONTROLS, ...transferTool(controls, view)];
  const endCall = {
    name: TOOL.endCall,
    description: "Hang up. Say goodbye in the same reply.",
    parameters: NO_PARAMETERS,
  };
  const start = {
    name: TOOL.startProcedure,
    description: "Hand the call to a skill's procedure, which asks for the details and does the job.",
    parameters: { type: "object", properties: { name: { type: "string", enum: procedures } }, required: ["name"] },
  };
  return [endCall, ...transferTool(controls, view), ...(procedures.length > 0 ? [start] : [])];
}

/** What a call of one of those proposes. The gate, and not this, judges the destination and the keys. */
export function controlOf({ name, args }: ToolRequest, controls: Controls, view: View): Proposal | undefined {
  const text = (key: string) =>
    z.coerce
      .string()
      .optional()
      .parse(valueAt(args, key) || undefined);
  const names = destinationsOf(controls, view);
  if (name === TOOL.endCall)
    return { type: "finish", outcome: "completed", verdict: view.errand && verdict.safeParse(args).data };
  if (name === TOOL.pressKeys && view.errand)
    return { type: "press", keys: String(valueAt(args, "keys")).replaceAll(" ", "") };
  if (name === TOOL.transferCall && names.length > 0) {
    const to = text("to") ?? (names.length === 1 ? names[0] : undefined) ?? FALLBACK;
    return { type: "finish", outcome: "transferred", transfer: { to, briefing: text("briefing") } };
  }
  const procedure = view.errand ? undefined : controls.procedures.find((known) => known === text("name"));
  return name === TOOL.startProcedure && procedure ? { type: "handover", to: "procedures", procedure } : undefined;
}
