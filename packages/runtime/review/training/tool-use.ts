import { describeParameters } from "#agent";
import type { CallEvent, Json, ToolDescription } from "#core";
import { SECRET_PLACEHOLDER, valueAt } from "#language";
import { hasArgs } from "#simulator";
import type { ModelCall, Round } from "./rounds.ts";

export const TOOL_REWARDS = {
  malformed: -2,
  invented: -2,
  wrong_tool: -1.5,
  wrong_parameter: -0.5,
  wrong_value: -0.25,
  right: 1,
} as const;

export type Grade = keyof typeof TOOL_REWARDS;

/** The tools that a call should run, as a scenario lists them. One whose `times` are all 0 must not run. */
export type Reference = readonly { name: string; args: Record<string, Json>; times: number }[];

const isObject = (value: unknown): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The model never sees a secret's digits, so it cannot get them wrong. */
const hasSecret = (value: unknown) => JSON.stringify(value ?? "").search(SECRET_PLACEHOLDER) >= 0;

function againstSchema(args: Record<string, Json>, { parameters }: ToolDescription): Grade | undefined {
  const {
    properties = {},
    required = [],
    additionalProperties,
  } = parameters as { properties?: object; required?: string[]; additionalProperties?: unknown };
  const isUnknown = (key: string) => !additionalProperties && !Object.hasOwn(properties, key);
  if (Object.keys(args).some(isUnknown) || required.some((key) => !Object.hasOwn(args, key))) return "wrong_parameter";
  const issues = describeParameters(parameters).schema.safeParse(args).error?.issues ?? [];
  return issues.some(({ path }) => !hasSecret(valueAt(args, path.join(".")))) ? "wrong_value" : undefined;
}

/**
 * A scenario lists the tools that matter, and not each look-up or check on the way to them. So an unlisted tool is wrong
 * only where it stood in for one that never came: as a change, or as the last thing that the model tried.
 */
function isWrongTool(name: string, log: readonly CallEvent[], reference: Reference): boolean {
  const listed = reference.filter((each) => each.name === name);
  if (listed.length > 0) return listed.every(({ times }) => times === 0);
  const requested = log.flatMap((event) => (event.type === "tool_request" ? event.name : []));
  if (reference.every((each) => each.times === 0 || requested.includes(each.name))) return false;
  const verifier = log
    .slice(
      0,
      Math.max(
        0,
        log.findIndex(({ type }) => type === "verified"),
      ),
    )
    .findLast((event) => event.type === "tool_start");
  const changes = log.some((event) => event.type === "tool_start" && event.name === name && !event.readOnly);
  return verifier?.name !== name && (changes || requested.at(-1) === name);
}

function againstReference({ name, args }: ModelCall, reference: Reference): Grade | undefined {
  const grades = reference
    .filter((each) => each.name === name && each.times > 0)
    .map((expected) => {
      const open = Object.entries(expected.args).filter(([key]) => !hasSecret(valueAt(args, key)));
      if (open.some(([key]) => valueAt(args, key) === undefined)) return "wrong_parameter";
      return hasArgs(args, Object.fromEntries(open)) ? undefined : "wrong_value";
    });
  return grades.includes(undefined) ? undefined : grades[0];
}

/** The worst that can be said of one tool call. With no reference, that is only what the tool's own schema shows. */
export function gradeOf(
  call: ModelCall,
  { tools }: Round,
  log: readonly CallEvent[],
  reference: Reference = [],
): Grade {
  const { name, args } = call;
  const tool = tools.find((offered) => offered.name === name);
  // A tool that is left to be found runs even if the model names it unprompted.
  if (!tool && !log.some((event) => event.type === "tool_start" && event.name === name)) return "invented";
  if (!isObject(args)) return "malformed";
  if (isWrongTool(name, log, reference)) return "wrong_tool";
  const grades = [tool && againstSchema(args, tool), againstReference(call, reference)];
  return grades.includes("wrong_parameter") ? "wrong_parameter" : (grades.find(Boolean) ?? "right");
}
