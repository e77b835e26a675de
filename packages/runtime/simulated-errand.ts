import { parse } from "node:path";
import Fastify from "fastify";
import { dialRules, FileError } from "#agent";
import {
  type Assignment,
  type Call,
  type CallEvent,
  type Clock,
  DEFAULT_CALL_LIMITS,
  type Errand,
  type Line,
  mentions,
  type Owner,
  VirtualClock,
} from "#core";
import { suggestion } from "#language";
import { type Callee, type FarEnd, SimulatedCarrier } from "#simulator";
import type { Store } from "#store";
import { carriers, twilioCarrier } from "#telephony";
import { checkCanCall } from "./assignment.ts";
import { CallerLines } from "./caller-lines.ts";
import { callerPartOf } from "./caller-part.ts";
import type { Host } from "./host.ts";
import { keepCall } from "./records/keeping.ts";
import type { ScenarioFile } from "./scenario-files.ts";
import { companyAt, loadCompanies } from "./simulated-network.ts";
import type { Performance, Stage } from "./stage.ts";

const NUMBERS = { from: "+14155550100", to: "+14155550142" };

export interface ErrandSetup {
  host: Host;
  assignment: Assignment;
  clock: Clock;
  /** Who answers the call, and who is rung for a transfer. */
  callee: Callee;
  others: Callee;
  /** Keeps the call, with its recording. */
  store?: Store;
  onEvent?(event: CallEvent): void;
  onCall?(call: Call): void;
}

/** Places one call through the simulated carrier and the real carrier routes, with no task and no dialer. */
export async function placeSimulated(
  setup: ErrandSetup,
): Promise<{ call: Call; farEnd: FarEnd; violations: string[] }> {
  const { host, assignment, clock, callee, others, store } = setup;
  let farEnd: FarEnd | undefined;
  let visit: unknown;
  const answering: Callee =
    typeof callee === "string"
      ? callee
      : {
          ...callee,
          async answer(answered) {
            farEnd = answered;
            visit = callee.answer(answered);
            await visit;
          },
        };
  const carrier = await SimulatedCarrier.start(clock, { whoIsAt: (to) => (to === NUMBERS.to ? answering : others) });
  const app = Fastify({ forceCloseConnections: true });
  try {
    let onCall: (call: Call) => void = () => {};
    const placed = new Promise<Call>((resolve) => {
      onCall = resolve;
    });
    await app.register(carriers, {
      twilio: carrier.settings,
      clock,
      async switchboard(incoming) {
        const info = await host.admit(incoming, () => {}, assignment);
        const connect = (line: Line) => {
          const onEvent = (event: CallEvent) => queueMicrotask(() => setup.onEvent?.(event));
          const keeping = { callId: info.callId, agent: host.agent, clock, store, consented: true, onEvent };
          const { call, events } = keepCall(keeping, line, (line, sink) => host.answer(info, line, sink, assignment));
          setup.onCall?.(call);
          onCall(call);
          return events;
        };
        return { fallback: undefined, connect };
      },
    });
    carrier.servers = [await app.listen({ host: "127.0.0.1", port: 0 })];
    const { ringMs, callMs } = DEFAULT_CALL_LIMITS;
    await twilioCarrier(carrier.settings, clock).place({
      attemptId: "simulated",
      ...NUMBERS,
      ringMs,
      limitMs: 2 * callMs,
    });
    const finished = placed.then(async (call) => {
      await call.ended;
      farEnd?.hangUp();
      await visit;
      return call;
    });
    const call = await (clock instanceof VirtualClock ? clock.run(finished) : finished);
    if (!farEnd) throw new Error("Nobody answered the call.");
    return { call, farEnd, violations: [...carrier.violations] };
  } finally {
    await carrier.close();
    await app.close();
  }
}

/** Who answers an errand's call. `after` gives their part of the evidence, once the call is over. */
interface Party extends Pick<ErrandSetup, "callee" | "onCall"> {
  number: string;
  after(): Partial<Performance>;
}

async function companyParty(stage: Stage, name: string): Promise<Party> {
  const companies = await loadCompanies(stage.host.agent);
  const names = companies.map(({ file }) => parse(file).name);
  const company = companies[names.indexOf(name)];
  if (!company)
    throw new FileError([
      `${stage.scenario.locate(["company"])}: unknown company "${name}". ${suggestion(name, names)}`,
    ]);
  let companyHeard = "";
  const onHeard = (turns: readonly string[]) => {
    companyHeard = turns.join(" ");
  };
  const callee = await companyAt(company, { ...stage, onHeard });
  const conditions = await new CallerLines(stage).conditions();
  const overLine = (own: Exclude<Callee, string>): Callee => ({
    ...own,
    answer: (farEnd) => own.answer(Object.assign(farEnd, { conditions })),
  });
  return {
    number: company.number,
    callee: typeof callee === "string" ? callee : overLine(callee),
    after: () => ({ companyHeard }),
  };
}

async function scriptedParty(stage: Stage): Promise<Party> {
  const play = await callerPartOf(stage);
  let onCall: (call: Call) => void = () => {};
  const placed = new Promise<Call>((resolve) => {
    onCall = resolve;
  });
  let part: Partial<Performance> = {};
  const answer = async (farEnd: FarEnd) => {
    part = await play(await placed, farEnd);
  };
  return { number: NUMBERS.to, callee: { afterMs: 0, answer }, onCall, after: () => part };
}

/** The agent calls one of its simulated companies, or the far side that the scenario's steps give. */
export async function runErrand(
  stage: Stage,
  { todo, ...given }: NonNullable<ScenarioFile["value"]["errand"]>,
): Promise<Performance> {
  const { scenario, host, clock, others, store, onEvent } = stage;
  const { agent } = host;
  const { value, locate } = scenario;
  checkCanCall(agent);
  const { number, after, ...party } = await (value.company ? companyParty(stage, value.company) : scriptedParty(stage));
  const checked = given.ownerNumber && dialRules(agent, number).check(given.ownerNumber);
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
  const placed = await placeSimulated({ ...party, host, assignment: { errand, owner }, clock, others, store, onEvent });
  const { violations = [], ...part } = after();
  return {
    ...placed,
    played: [],
    delaysMs: [],
    ...part,
    violations: [...new Set([...placed.violations, ...violations])],
  };
}
