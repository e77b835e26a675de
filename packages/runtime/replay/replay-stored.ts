import type { Agent } from "#agent";
import { type CallEvent, type ChatModel, type Percept, realClock, type View, VirtualClock, waterfallOf } from "#core";
import { isEnglish, sayList } from "#language";
import type { Speech } from "../speech.ts";
import { embeddedVoiceName } from "../voices.ts";
import { accountOf } from "./account.ts";
import { changesOf, rowsOf } from "./changes.ts";
import { directLine } from "./direct-line.ts";
import { loggedModel, roundsOf } from "./logged-model.ts";
import { loggedSideOf } from "./logged-side.ts";
import { loggedAssignment, loggedLine, loggedTools, runsOf } from "./logged-tools.ts";
import type { Bench } from "./options.ts";
import { playFarSide } from "./play.ts";
import { rehearsalHost } from "./rehearsal.ts";
import type { ReplayResult, Version } from "./result.ts";
import { placeholdersOf } from "./secrets.ts";
import { withPerception } from "./shared-speech.ts";
import type { StoredCall } from "./sources.ts";

/** It makes the host think with a model. The log answers before it is ever asked. */
const UNASKED: ChatModel = {
  stream() {
    throw new Error("A replay from the log asks no model.");
  },
};

/** The agent, with what the call brought in place of its `onCallStart`. */
function agentFor(agent: Agent, { vars, brought }: Extract<CallEvent, { type: "call_start" }>, bench: Bench): Agent {
  const added = {
    vars: Object.fromEntries(Object.entries(vars).filter(([name]) => brought?.vars.includes(name))),
    vocabulary: brought?.vocabulary,
  };
  // A hosted voice costs money, and changes no words.
  const isFree = !bench.live && !bench.realTime && isEnglish(agent.language);
  return { ...agent, onCallStart: () => added, voice: isFree ? embeddedVoiceName(agent) : agent.voice };
}

function versionOf(log: readonly CallEvent[], isTimed: boolean | undefined) {
  const turns = waterfallOf(log);
  const timing: Version = {
    cutIns: turns.filter(({ cutIn }) => cutIn).length,
    delaysMs: isTimed ? turns.filter(({ cutIn }) => !cutIn).map(({ delayMs }) => delayMs) : undefined,
  };
  return { ...timing, ...accountOf(log) };
}

function unanswered({ occasion, said }: View): string {
  const what = occasion === "caller" ? `"${said.text || said.keys}"` : `a ${occasion}`;
  return `The replay stopped early: the agent asked its model about ${what}, and the log has no such answer. --live asks the model.`;
}

export async function replayStored(agent: Agent, stored: StoredCall, bench: Bench): Promise<ReplayResult> {
  const { env, realTime, live = false, listen, onProgress, notes } = bench;
  const start = stored.log.find((event) => event.type === "call_start");
  if (!start) throw new Error(`The log of the call ${stored.id} has no start.`);
  const audio = listen ? (await stored.recording())?.[0] : undefined;
  if (listen && !audio) throw new Error(`The call ${stored.id} was not recorded. Replay it without --listen.`);
  if (start.agent !== agent.name) notes.add(`The call was taken by the agent "${start.agent}".`);
  if (listen && stored.log.some((event) => event.type === "turn" && placeholdersOf(event.text).length > 0))
    notes.add("The recording is silent where a secret was spoken.");

  const date = new Date(start.startedAt);
  const clock = realTime ? realClock(date) : new VirtualClock(date);
  const log: CallEvent[] = [];
  const failures: string[] = [];
  const outdated = new Set<string>();
  const stop = new AbortController();
  let perceive: (percept: Percept) => void = () => {};
  const deaf: Speech["perception"] = async () => (emit) => {
    perceive = emit;
    return { hear() {}, steer() {}, flush() {}, close() {} };
  };
  const rounds = roundsOf(stored.log);
  // Its key need not be at hand.
  const namesModel = agent.model !== false && Boolean(agent.model.name ?? env.SEALINE_MODEL);
  const fromLog = !live && (rounds.length > 0 || namesModel);
  const host = await rehearsalHost(agentFor(agent, start, bench), {
    ...notes.reporters,
    speech: audio ? bench.speech : withPerception(bench.speech, deaf),
    clock,
    env,
    wrapTools: (real) =>
      loggedTools(runsOf(stored.log), real, {
        clock,
        log,
        live,
        onUnanswered: ({ name }) => notes.add(`The log has no answer for ${name} with these arguments.`),
      }),
    ...(fromLog && {
      standIn: UNASKED,
      wrapModel: loggedModel(rounds, {
        clock,
        log,
        onOutdated: (part) => outdated.add(part),
        onUnanswered(view) {
          failures.push(unanswered(view));
          stop.abort();
        },
      }),
    }),
  });
  try {
    const { recording } = await playFarSide({
      ...{ host, clock, onProgress, from: start.from, to: start.to, signal: stop.signal },
      farSide: loggedSideOf(stored.log, audio),
      // Menus and hold music wait for nobody, and only whole do they sound as they did.
      pace: bench.pace ?? (audio && start.errand ? "original" : "turns"),
      connect: directLine({ assignment: loggedAssignment(stored.log, clock), line: loggedLine(stored.log, clock) }),
      perceive: (percept) => perceive(percept),
      onEvent: (event) => log.push(event),
    });
    // A simulated call may have run on a virtual clock.
    const original = versionOf(stored.log, realTime && !stored.simulated);
    const replay = versionOf(log, realTime);
    const rows = rowsOf(original.lines, replay.lines);
    const changes = changesOf(rows, original, replay);
    if (changes.length > 0) failures.unshift(`Changed: ${sayList(changes, "and")}.`);
    if (outdated.size > 0)
      failures.push(
        `The model's ${sayList([...outdated], "and")} have changed, and answers from the log cannot show the effect. --live asks the model.`,
      );
    const durationMs = stored.log.at(-1)?.atMs ?? 0;
    const result = { source: stored.id, durationMs, original, replay, rows, changes, suppliedYeses: 0 };
    return { ...result, failures, notes: notes.all, log, recording };
  } finally {
    await host.close();
  }
}
