import { dirname, parse, resolve } from "node:path";
import { type Agent, dialRules, FileError } from "#agent";
import {
  type Call,
  type CallEvent,
  type Clock,
  causeOf,
  ERRAND_TOOL,
  type Errand,
  type ErrandReport,
  type LogSink,
  mentions,
  type Outcome,
  type Owner,
  realClock,
  reportOf,
  SAMPLES_PER_MS,
  VirtualClock,
} from "#core";
import { isEnglish, suggestion } from "#language";
import {
  type Callee,
  type Evidence,
  type FarEnd,
  judge,
  recipient,
  requestText,
  ScriptedCaller,
  SimulatedCarrier,
  scriptedModel,
  stubbedTools,
} from "#simulator";
import type { Store } from "#store";
import { DEFAULT_VOICE } from "#voice";
import { checkCanCall } from "./assignment.ts";
import type { Environment } from "./environment.ts";
import { transcribe } from "./hear.ts";
import { Host } from "./host.ts";
import { loadAgent } from "./load-agent.ts";
import { readChannel } from "./recording.ts";
import { say } from "./say.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import { Server } from "./server.ts";
import { placeSimulated } from "./simulated-errand.ts";
import { companyAt, loadCompanies } from "./simulated-network.ts";
import type { Speech } from "./speech.ts";
import { embeddedVoiceName, hostedVoiceOf } from "./voices.ts";

export interface SimulateOptions {
  speech: Speech;
  /** On the virtual clock, which is the default, models and tools take no time. */
  realTime?: boolean;
  env?: Environment;
  store?: Store;
  onEvent?(event: CallEvent): void;
}

export interface SimulationResult {
  name: string;
  file: string;
  /** Each names its line of the scenario. With none, the scenario passed. */
  failures: string[];
  outcome: Outcome;
  /** For an errand. */
  report?: ErrandReport;
  /** For each line or key press that was answered, the time from its end to the first audible frame. */
  delaysMs: number[];
  log: readonly CallEvent[];
  /** The caller's channel and the agent's. */
  recording: Float32Array[];
}

function checkToolNames({ value, locate }: ScenarioFile, known: readonly string[]): void {
  const mentions = [
    ...Object.keys(value.tools).map((name) => ({ name, path: ["tools", name] })),
    ...[
      ...value.steps.map(({ expect }, index) => ({ expect, at: ["steps", index] })),
      { expect: value.expect, at: [] },
    ].flatMap(({ expect, at }) => expect?.tools.map(({ name }) => ({ name, path: [...at, "expect", "tools"] })) ?? []),
  ];
  const problems = mentions
    .filter(({ name }) => !known.includes(name))
    .map(({ name, path }) => `${locate(path)}: unknown tool "${name}". ${suggestion(name, known)}`);
  if (problems.length > 0) throw new FileError(problems);
}

async function callerAudio(
  { value, file, locate }: ScenarioFile,
  agent: Agent,
  { speech, clock, env = {} }: Pick<Stage, "speech" | "clock" | "env">,
) {
  const name = value.voice ?? (embeddedVoiceName(agent) === "john" ? DEFAULT_VOICE : "john");
  const load = () => (isEnglish(agent.language) ? speech.voice(clock, name) : hostedVoiceOf(agent, env, clock));
  const voice = value.steps.some((step) => step.say) ? await load() : undefined;
  return Promise.all(
    value.steps.map(async (step, index) => {
      if (voice && step.say) return (await say(voice, step.say)).samples;
      if (!step.clip) return undefined;
      return readChannel(resolve(dirname(file), step.clip), step.channel).catch((error: unknown) => {
        throw new FileError([`${locate(["steps", index, "clip"])}: ${causeOf(error)}`]);
      });
    }),
  );
}

/** What the two kinds of scenario share. */
interface Stage extends SimulateOptions {
  scenario: ScenarioFile;
  host: Host;
  clock: Clock;
  /** Who is rung for a transfer. */
  others: Callee;
  onCall(call: Call): void;
}

type Performance = Pick<Evidence, "played" | "companyHeard"> & {
  call: Call;
  farEnd: FarEnd;
  violations: string[];
  delaysMs: number[];
};

/** A real server takes a call from the simulated carrier. */
async function takeCall({
  scenario,
  host,
  clock,
  others,
  speech,
  env,
  store,
  onEvent,
  onCall,
}: Stage): Promise<Performance> {
  const { agent } = host;
  const { steps, from, vars, latencyMs } = scenario.value;
  const audio = await callerAudio(scenario, agent, { speech, clock, env });
  let onAnswer: (call: Call) => void = () => {};
  const answered = new Promise<Call>((resolveCall) => {
    onAnswer = resolveCall;
  });
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: () => others });
  const parts = { agents: [agent], hostOf: async () => host, store, twilio: carrier.settings, clock, onEvent };
  const server = await Server.start({ ...parts, host: "127.0.0.1", port: 0, onCall: onAnswer });
  try {
    const farEnd = await carrier.dial(server.url, { from, to: agent.numbers[0], vars, latencyMs });
    const call = await answered;
    onCall(call);
    const finished = Promise.all([new ScriptedCaller(farEnd, call, clock).play(steps, audio), call.ended]);
    const [played] = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    const spoken = played.filter((_, index) => audio[index] ?? steps[index]?.press);
    const delaysMs = spoken.flatMap(({ delayMs = Infinity }) => (delayMs < Infinity ? delayMs : []));
    return { call, farEnd, played, delaysMs, violations: farEnd.violations };
  } finally {
    await carrier.close();
    await server.close();
  }
}

/** The agent calls one of its simulated companies. */
async function runErrand(
  stage: Stage,
  { todo, ...given }: NonNullable<ScenarioFile["value"]["errand"]>,
): Promise<Performance> {
  const { scenario, host, clock, others, speech, store, onEvent, onCall } = stage;
  const { agent } = host;
  const { value, locate } = scenario;
  checkCanCall(agent);
  const companies = await loadCompanies(agent);
  const names = companies.map(({ file }) => parse(file).name);
  const company = companies[names.indexOf(value.company ?? "")];
  if (!company)
    throw new FileError([
      `${locate(["company"])}: unknown company "${value.company}". ${suggestion(value.company ?? "", names)}`,
    ]);
  const checked = given.ownerNumber && dialRules(agent, company.number).check(given.ownerNumber);
  if (checked && "problem" in checked)
    throw new FileError([`${locate(["errand", "ownerNumber"])}: ${checked.problem}`]);

  const errand: Errand = {
    ...given,
    onBehalfOf: given.onBehalfOf ?? agent.dial.onBehalfOf ?? agent.name,
    ownerNumber: checked ? checked.number : undefined,
    notes: { todo, references: {}, fields: {} },
    earlierCalls: [],
  };
  const owner: Owner = {
    ask: async ({ fact }) => Object.entries(value.owner).find(([name]) => mentions(fact, name))?.[1],
    async optOut() {},
  };
  let companyHeard = "";
  const onHeard = (turns: readonly string[]) => {
    companyHeard = turns.join(" ");
  };
  const sinkOf = (callId: string): LogSink => {
    const writer = store?.writer(callId, () => {});
    const append = (event: CallEvent) => {
      writer?.append(event);
      queueMicrotask(() => onEvent?.(event));
    };
    return { append, flush: async () => writer?.flush() };
  };
  const callee = await companyAt(company, { speech, clock, onHeard });
  const placed = await placeSimulated({ host, assignment: { errand, owner }, clock, callee, others, sinkOf, onCall });
  return { ...placed, played: [], delaysMs: [], companyHeard };
}

/** Runs one scenario, with a fresh copy of the agent. */
export async function simulate(
  folder: string,
  scenario: ScenarioFile,
  options: SimulateOptions,
): Promise<SimulationResult> {
  const { speech, env = process.env } = options;
  const { value: script, name, file, locate } = scenario;
  const agent = await loadAgent(folder);
  const clock = options.realTime ? realClock(script.now) : new VirtualClock(script.now);
  let live: Call | undefined;
  const requests: { text: string; logIndex: number }[] = [];
  const host = await Host.prepare(agent, {
    speech,
    clock,
    env,
    standIn: script.model && scriptedModel(script.model, clock),
    onRequest: (request) => requests.push({ text: requestText(request), logIndex: live?.log.length ?? 0 }),
    wrapTools: (tools) => stubbedTools(script.tools, tools, clock),
  });
  try {
    checkToolNames(scenario, [...host.toolkit.byName.keys(), ...(script.errand ? Object.values(ERRAND_TOOL) : [])]);
    const onCall = (call: Call) => {
      live = call;
    };
    const others = script.transferAnswered ? recipient(clock) : "no_answer";
    const stage: Stage = { ...options, env, scenario, host, clock, others, onCall };
    const { call, farEnd, violations, delaysMs, ...evidence } = await (script.errand
      ? runErrand(stage, script.errand)
      : takeCall(stage));

    const { log } = call;
    const { recording } = farEnd;
    const faults = log.flatMap((event) => (event.type === "fault" ? `the ${event.part} failed: ${event.cause}` : []));
    const listen = (fromMs: number, toMs: number) =>
      transcribe(speech, recording[1]?.subarray(fromMs * SAMPLES_PER_MS, toMs * SAMPLES_PER_MS) ?? new Float32Array());
    const failures = [
      ...(await judge(script, { ...evidence, log, requests, listen })).map(
        ({ path, message }) => `${locate(path)}: ${message}`,
      ),
      ...[...violations, ...faults].map((message) => `${file}: ${message}`),
    ];
    const report = script.errand && reportOf(log);
    return { name, file, failures, outcome: await call.ended, report, delaysMs, log, recording };
  } finally {
    await host.close();
  }
}
