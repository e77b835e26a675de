import { type Agent, check, type EndpointSettings, modelSchema } from "#agent";
import { mean } from "#core";
import type { ChatEndpoint } from "#providers";
import { type Environment, endpointOf } from "../environment.ts";
import { timeIn } from "./blame.ts";
import { modelMs } from "./forecast.ts";
import type { Change } from "./front-matter.ts";
import { standardError } from "./statistics.ts";
import { MIN_GAIN_MS } from "./sweep.ts";
import type { Timing } from "./timing.ts";

const MIN_TURNS = 10;
/** What holds for one model, and what for one server. Neither is carried over to another. */
const OF_MODEL = ["prices", "startsInThought"] as const;
const OF_SERVER = ["keyEnv", "headers", "extraBody"] as const;

export type OtherModel = Pick<EndpointSettings, "url" | "keyEnv"> & { name: string };

/** The agent with one of the models that are compared. */
export interface Variant {
  label: string;
  agent: Agent;
  endpoint?: ChatEndpoint;
  /** What would make agent.md say so. */
  changes: Change[];
}

function variantOf(agent: Agent, env: Environment, changes: Change[], locate: (...path: string[]) => string): Variant {
  const endpoint = agent.model ? endpointOf(agent.model, env, locate) : undefined;
  const label = endpoint ? `${endpoint.name} at ${new URL(endpoint.url).host}` : "no language model";
  return { label, agent, endpoint, changes };
}

function withModel({ agent, endpoint }: Variant, other: OtherModel, env: Environment): Variant {
  const place = `--model ${other.name}`;
  const checked = check(modelSchema, other);
  if ("problems" in checked) throw new Error(checked.problems.map(({ message }) => `${place}: ${message}`).join("\n"));
  const own = agent.model || modelSchema.parse({});
  const isSameServer = !other.url || new URL(other.url).origin === (endpoint && new URL(endpoint.url).origin);
  const dropped = [
    ...(isSameServer && other.name === endpoint?.name ? [] : OF_MODEL),
    ...(isSameServer ? [] : OF_SERVER),
  ];
  const given = Object.entries(other).filter(([, value]) => value !== undefined);
  const wanted = new Map<string, string | undefined>([...dropped.map((key) => [key, undefined] as const), ...given]);
  const changes = [...wanted]
    .filter(([key, value]) => own[key as keyof typeof own] !== value)
    .map(([key, value]): Change => ({ section: "model", key, value }))
    .sort((a, b) => Number(a.value === undefined) - Number(b.value === undefined));
  // A fallback would answer for it, and hide its failures.
  const model = { ...own, ...Object.fromEntries(wanted), fallback: undefined };
  return variantOf({ ...agent, model }, env, changes, () => place);
}

/** The agent as it is, and then with each of the other models. */
export function variantsOf(agent: Agent, others: readonly OtherModel[], env: Environment): [Variant, ...Variant[]] {
  const present = variantOf(agent, env, [], (...path) => agent.locate(["model", ...path]));
  const isNew = ({ endpoint }: Variant) => JSON.stringify(endpoint) !== JSON.stringify(present.endpoint);
  return [present, ...others.map((other) => withModel(present, other, env)).filter(isNew)];
}

/** Says which of the timings to take, where the first is the agent's own. Only speed and failures are known here. */
export function chooseEndpoint(timings: readonly Timing[], hasModel: boolean): { index: number; reason: string } {
  const all = timings.map(({ label, turns, errors, delay }, index) => {
    const timesMs = turns.filter((turn) => timeIn(turn, "firstToken") > 0).map(modelMs);
    return { index, label, timesMs, meanMs: mean(timesMs), failures: errors.length, delayMs: delay.meanMs };
  });
  const keep = (reason: string) => ({ index: 0, reason: `The model stays as it is: ${reason}` });
  const [own, ...others] = all;
  const [best] = others
    .filter(({ timesMs, failures }) => timesMs.length >= MIN_TURNS && failures === 0)
    .sort((a, b) => a.meanMs - b.meanMs);
  if (!own || !best) return keep(`no other answered ${MIN_TURNS} turns without a failure.`);
  const { index, label } = best;
  if (!hasModel) return { index, reason: `The agent has no model, and ${label} is the quickest that never failed.` };
  if (own.timesMs.length < MIN_TURNS) return keep(`it answered fewer than the ${MIN_TURNS} turns that a choice needs.`);

  const gainMs = Math.round(own.meanMs - best.meanMs);
  const neededMs = Math.max(MIN_GAIN_MS, 2 * Math.hypot(standardError(own.timesMs), standardError(best.timesMs)));
  if (gainMs <= neededMs) return keep("no other is quicker by more than chance explains.");
  const result = `${label} has its first words ${gainMs} ms sooner`;
  if (own.delayMs - best.delayMs < MIN_GAIN_MS) return keep(`${result}, but the turn wait hides that from callers.`);
  return { index, reason: `${result}. Only its speed was measured, so run your scenarios with it.` };
}
