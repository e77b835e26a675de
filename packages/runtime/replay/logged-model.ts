import {
  type CallEvent,
  type ChatRequest,
  type Clock,
  type Json,
  LINE_TOOL,
  type Proposal,
  requestsOf,
  sleep,
  type Thinker,
  type Timed,
  type View,
} from "#core";
import { plainWords } from "#language";
import { FRAME_MS } from "#simulator";
import { TOOL } from "#thinker";
import { mapTexts, placeholdersOf, withoutSecretNumbers } from "./secrets.ts";

/** An answer that was broken off then is given this long to be broken off again. */
const SLACK_MS = 3000;

/** One request to a language model, and what came of it. */
export interface LoggedRound extends Pick<View, "generation" | "round" | "occasion" | "said"> {
  request: ChatRequest;
  /** Their times count from the request. */
  proposals: Timed<Proposal>[];
  /** How many replies had been committed before its own. */
  place: number;
  committed: boolean;
  lengthMs: number;
  /** Absent if the round was broken off. */
  end?: { error?: string };
}

export function roundsOf(log: readonly CallEvent[]): LoggedRound[] {
  const requests = new Map(requestsOf(log).map((request) => [request.index, request]));
  const commits = new Set(log.flatMap((event) => (event.type === "commit" ? event.generation : [])));
  const rounds: LoggedRound[] = [];
  const replies = new Map<number, Pick<LoggedRound, "occasion" | "said" | "place">>();
  let place = 0;
  let open: { round: LoggedRound; fromMs: number } | undefined;
  for (const [index, event] of log.entries()) {
    if (event.type === "generation_start") replies.set(event.generation, { ...event, place });
    if (event.type === "commit") place++;
    const request = requests.get(index);
    const reply = request && replies.get(request.generation);
    if (request && reply) {
      const { generation, round } = request;
      const answer = { proposals: [], committed: commits.has(generation), lengthMs: 0 };
      open = { round: { ...reply, ...answer, generation, round, request }, fromMs: event.atMs };
      rounds.push(open.round);
    }
    if (!open || !("generation" in event) || event.generation !== open.round.generation) continue;
    const { generation: _, ...proposal } = { ...event, atMs: event.atMs - open.fromMs };
    open.round.lengthMs = proposal.atMs;
    switch (proposal.type) {
      case "first_token":
      case "speech":
      case "thought":
      case "wait":
      case "restart":
      case "tool_request":
      case "handover":
      case "press":
      case "finish":
        open.round.proposals.push(proposal);
        break;
      case "round_end":
        open.round.end = { error: proposal.error };
        open = undefined;
        break;
      case "round_start":
      case "generation_end":
        open = undefined;
        break;
      default:
    }
  }
  return rounds;
}

/** The tool call with which a model made a proposal, if it was one. */
export function callOf(proposal: Proposal): { name: string; args: Json } | [] {
  switch (proposal.type) {
    case "tool_request":
      return { name: proposal.name, args: proposal.args };
    case "press":
      return { name: LINE_TOOL.press, args: { keys: proposal.keys } };
    case "handover":
      return { name: TOOL.startProcedure, args: { name: proposal.procedure ?? "" } };
    case "finish": {
      const name = proposal.outcome === "completed" ? TOOL.endCall : TOOL.transferCall;
      return { name, args: JSON.parse(JSON.stringify({ ...proposal.verdict, ...proposal.transfer })) };
    }
    default:
      return [];
  }
}

/** Of several logged answers to the same thing: the nearest in the call, then the soundest, then one not yet used. */
export function likeliest<Logged extends { place: number }>(
  candidates: readonly Logged[],
  place: number,
  used: Set<Logged>,
  isSound: (logged: Logged) => boolean,
): Logged | undefined {
  const costOf = (each: Logged) =>
    4 * Math.abs(each.place - place) + 2 * Number(!isSound(each)) + Number(used.has(each));
  const [best] = candidates.toSorted((a, b) => costOf(a) - costOf(b));
  if (best) used.add(best);
  return best;
}

const keyOf = ({ occasion, said, round }: Pick<View, "occasion" | "said" | "round">) =>
  withoutSecretNumbers(JSON.stringify([occasion, round, plainWords(withoutSecretNumbers(said.text)), said.keys]));

/** What the model is told that does not show in a transcript. */
function changesBetween(then: ChatRequest, now: ChatRequest): string[] {
  const results = ({ messages }: ChatRequest) =>
    messages.slice(messages.findLastIndex(({ role }) => role !== "tool") + 1);
  const parts = {
    instructions: ({ messages }: ChatRequest) => messages[0]?.text,
    tools: ({ tools }: ChatRequest) => tools,
    "tools' results": (request: ChatRequest) => results(request).map(({ text }) => text),
  };
  const written = (value: unknown) => withoutSecretNumbers(JSON.stringify(value ?? null));
  return Object.entries(parts).flatMap(([name, of]) => (written(of(then)) === written(of(now)) ? [] : name));
}

/** Gives the placeholders in a logged answer the numbers that they have now. */
function renumbering(then: ChatRequest, now: ChatRequest): (text: string) => string {
  const [was = [], is = []] = [then, now].map(({ messages }) => placeholdersOf(JSON.stringify(messages.slice(1))));
  return (text) => text.replace(/\bSECRET\d+\b/g, (name) => is[was.indexOf(name)] ?? name);
}

export interface LoggedModelParts {
  clock: Clock;
  /** The replay's own log, as it grows. */
  log: readonly CallEvent[];
  /** A reply needs an answer that the log does not hold. */
  onUnanswered(view: View): void;
  /** A reply was given a logged answer, although this part of its request is not what it was. */
  onOutdated(part: string): void;
}

/** Stands in front of the model's thinker, lets it word each request, and answers from the log at the logged pace. */
export function loggedModel(rounds: readonly LoggedRound[], parts: LoggedModelParts): (real: Thinker) => Thinker {
  const { clock, log } = parts;
  const byKey = new Map<string, LoggedRound[]>();
  for (const round of rounds) byKey.set(keyOf(round), [...(byKey.get(keyOf(round)) ?? []), round]);
  const used = new Set<LoggedRound>();
  const commits = () => log.flatMap((event) => (event.type === "commit" ? event.generation : []));
  return (real) => ({
    async *respond(view, signal) {
      let request: Extract<Proposal, { type: "request" }> | undefined;
      for await (const proposal of real.respond(view, signal)) {
        if (proposal.type === "request") request = proposal;
        yield proposal;
        if (request) break;
      }
      if (!request) return;
      const place = commits().filter((generation) => generation !== view.generation).length;
      const logged = likeliest(byKey.get(keyOf(view)) ?? [], place, used, ({ committed }) => committed);
      if (logged) {
        if (logged.committed) changesBetween(logged.request, request).forEach(parts.onOutdated);
        const fromMs = clock.nowMs();
        const until = (atMs: number) =>
          fromMs + atMs > clock.nowMs() && sleep(clock, fromMs + atMs - clock.nowMs(), signal);
        for (const { atMs, ...proposal } of mapTexts(logged.proposals, renumbering(logged.request, request))) {
          await until(atMs);
          if (signal.aborted) return;
          yield proposal;
        }
        await until(logged.lengthMs + (logged.end ? 0 : SLACK_MS));
        if (logged.end?.error !== undefined) throw new Error(logged.end.error);
        if (logged.end) return;
      }
      // A reply to half a turn is usually thrown away, and then nothing is missed.
      while (!signal.aborted && log.findLast((event) => event.type === "commit")?.generation !== view.generation)
        await sleep(clock, FRAME_MS, signal);
      if (signal.aborted) return;
      parts.onUnanswered(view);
      await sleep(clock, SLACK_MS, signal);
    },
  });
}
