import { stringify } from "yaml";
import { type CallEvent, ERRAND_TOOL, type Json } from "#core";
import { SECRET_PLACEHOLDER } from "#language";
import { BUILT_IN_TOOLS } from "../built-in-tools.ts";
import type { ScenarioInput } from "../scenario-files.ts";
import { accountOf } from "./account.ts";
import { callOf, type LoggedRound, roundsOf } from "./logged-model.ts";
import { type LoggedRun, madeUpSecrets, ownerAnswersOf, runsOf } from "./logged-tools.ts";
import { mapTexts, placeholdersOf, standInsFor } from "./secrets.ts";
import { stepsOf } from "./steps-from-call.ts";

const isEmpty = (value: unknown) => typeof value === "object" && value !== null && Object.keys(value).length === 0;

/** Without the keys that say nothing. */
function pruned<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined && !isEmpty(each))) as Value;
}

function stubsOf(runs: readonly LoggedRun[]): ScenarioInput["tools"] {
  const own = runs.filter(
    ({ name, readOnly, abandoned }) =>
      !(readOnly && (abandoned || BUILT_IN_TOOLS.includes(name))) && !Object.values<string>(ERRAND_TOOL).includes(name),
  );
  const answerOf = ({ result, tookMs }: LoggedRun) => ({
    ...(result.status === "ok" ? { result: result.value } : { error: result.error || "It failed." }),
    ...(tookMs > 0 && { afterMs: tookMs }),
  });
  const stubOf = (name: string) => {
    const named = own.filter((run) => run.name === name);
    const [first] = named;
    if (first && new Set(named.map(({ result }) => JSON.stringify(result))).size === 1) return answerOf(first);
    const distinct = new Map(named.map((run) => [JSON.stringify([run.args, run.after]), run]));
    return [...distinct.values()].map((run) => ({
      ...pruned({ args: run.args, afterTool: run.after }),
      ...answerOf(run),
    }));
  };
  return Object.fromEntries(own.map(({ name }) => [name, stubOf(name)]));
}

/** The longest part of a text that holds no placeholder, whose number may differ next time. */
function steadyPartOf(text: string): string | undefined {
  const parts = text.replace(SECRET_PLACEHOLDER, "\n").split(/\n|<[^>]*>/);
  return parts
    .map((part) => part.trim())
    .sort((a, b) => b.length - a.length)
    .find((part) => /[\p{L}\p{N}]/u.test(part));
}

/** What the model answered. The latest reply comes first, since each looks for something that had been said by then. */
function modelOf(log: readonly CallEvent[], rounds: readonly LoggedRound[]): ScenarioInput["model"] {
  const given = placeholdersOf(
    log.flatMap((event) => (event.type === "turn" ? `${event.text} ${event.keys}` : [])).join(" "),
  );
  const byOrder = (text: string) =>
    text.replace(/\bSECRET\d+\b/g, (name) => (given.includes(name) ? `SECRET-${given.indexOf(name) + 1}` : name));
  const isUsed = ({ committed, proposals }: LoggedRound) =>
    committed || proposals.some(({ type }) => type === "tool_request");
  const replies = rounds.filter(isUsed).flatMap(({ request: { messages }, proposals, said, occasion }) => {
    const last = messages.at(-1);
    const spoken = messages.findLast(({ role, text }) => role === "assistant" && /[.?!]$/.test(text));
    const says = proposals.flatMap((each) =>
      each.type === "speech" ? each.text : each.type === "wait" ? "<wait/>" : [],
    );
    const calls = mapTexts(proposals.flatMap(callOf), byOrder).map(pruned);
    const reply = {
      afterTool: last?.role === "tool" ? last.name : undefined,
      when: occasion === "caller" && last?.role !== "tool" ? steadyPartOf(said.text || said.keys) : undefined,
      sees: [
        spoken?.text
          .replace(/<thought>.*?<\/thought>/gs, "\n")
          .split(/(?<=[.?!,])\s+|(?<=[.?!,])(?=\p{L})/u)
          .at(-1),
        last?.role === "tool" ? last.text.slice(0, 200) : undefined,
        occasion === "silence" ? "has been silent" : undefined,
      ].flatMap((text) => steadyPartOf(text ?? "") ?? []),
      say: says.join(" ") || undefined,
      call: calls.length === 1 ? calls[0] : calls,
    };
    return says.length + calls.length > 0 ? pruned(reply) : [];
  });
  return replies.reverse();
}

function errandOf(log: readonly CallEvent[], runs: readonly LoggedRun[]): Pick<ScenarioInput, "errand" | "owner"> {
  const errand = log.find((event) => event.type === "call_start")?.errand;
  if (!errand) return {};
  const { goal, onBehalfOf, facts, limits, resultSchema, voicemail, ownerNumber, holdOnly, notes } = errand;
  const owner = ownerAnswersOf(runs).flatMap(({ fact, answer }) =>
    answer ? [[fact, typeof answer === "object" ? answer.secret : answer]] : [],
  );
  const given = { goal, onBehalfOf, facts, secrets: madeUpSecrets(errand), limits, todo: notes.todo };
  return {
    errand: pruned({ ...given, resultSchema, voicemail, ownerNumber, holdOnly }) as ScenarioInput["errand"],
    owner: Object.fromEntries(owner),
  };
}

/**
 * A scenario that has the call again, and expects what happened in it. Tools and the model answer as they did, and each
 * secret is made-up digits. The log may break off anywhere.
 */
export function scenarioFromCall(log: readonly CallEvent[]): ScenarioInput {
  const start = log.find((event) => event.type === "call_start");
  if (!start) throw new Error("The call's log has no start.");
  const { callId, startedAt, from, vars, brought, errand } = start;
  const runs = runsOf(log);
  const { toolCalls, outcome, status } = accountOf(log);
  const changes = toolCalls.filter(({ readOnly, name }) => !readOnly && name !== ERRAND_TOOL.note);
  const counted = new Map<string, { name: string; args?: Json; times: number }>();
  for (const { name, args } of changes) {
    const open = Object.entries(args ?? {}).filter(([, value]) => placeholdersOf(JSON.stringify(value)).length === 0);
    const key = JSON.stringify([name, open]);
    counted.set(key, { name, args: Object.fromEntries(open), times: (counted.get(key)?.times ?? 0) + 1 });
  }
  const isSteady = outcome === "completed" || outcome === "transferred";
  const rounds = roundsOf(log);
  const ownVars = Object.entries(vars).filter(
    ([name, value]) => brought?.vars.includes(name) && value !== "" && typeof value !== "object",
  );
  const transferEnd = log.findLast((event) => event.type === "transfer_end");
  return pruned({
    name: `The call ${callId}`,
    now: startedAt,
    from: (!errand && from) || undefined,
    vars: Object.fromEntries(ownVars),
    exactWords: true,
    transferAnswered: transferEnd?.connected === false ? false : undefined,
    ...errandOf(log, runs),
    steps: mapTexts(stepsOf(log), standInsFor(log)),
    expect: pruned({
      tools: [...counted.values()].map(({ times, ...call }) =>
        pruned({ ...call, times: times > 1 ? times : undefined }),
      ),
      outcome: isSteady ? outcome : undefined,
      status: outcome && status,
    }),
    tools: stubsOf(runs),
    model: rounds.length > 0 ? modelOf(log, rounds) : undefined,
  });
}

/** A scenario as its file. */
export function scenarioText(scenario: ScenarioInput): string {
  return stringify(scenario, { lineWidth: 120, aliasDuplicateObjects: false });
}
