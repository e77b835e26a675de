import { z } from "zod";
import { readYaml } from "#agent";
import { type AnsweredBy, type CallEvent, type Errand, sleep, VirtualClock } from "#core";
import { loadAgent, type Speech } from "#runtime";
import { type Sound, sounds } from "#simulator";
import { Host } from "../../packages/runtime/host.ts";
import { placeSimulated } from "../../packages/runtime/simulated-errand.ts";
import { studioOf } from "../../packages/runtime/simulated-network.ts";

/** The agent's own voice is not among them. */
const VOICES = ["john", "ljspeech", "norman", "bryce"];
/** The far end stays on the line for this long after its opening, in silence. It outlasts the wait for a beep. */
const LINGER_MS = 5500;
const MESSAGE = "This is the voicemail message.";
const ERRAND: Errand = {
  goal: "Ask about my bill",
  onBehalfOf: "Dana Lee",
  facts: {},
  secrets: {},
  limits: {},
  voicemail: MESSAGE,
  notes: { todo: [], references: {}, fields: {} },
  earlierCalls: [],
  maxCalls: 1,
};

export interface Opening {
  by: AnsweredBy;
  sounds: Sound[];
  voice: string;
}

export interface Outcome {
  /** Who the agent took it for when it first spoke, pressed a key or gave up, or else at the end. */
  verdict: AnsweredBy | undefined;
  /** Who it took it for in the end, after any correction. */
  settled: AnsweredBy | undefined;
  gotMessage: boolean;
  /** From the end of the opening to the agent's first sound. */
  delayMs: number | undefined;
  heard: string;
}

export async function readOpenings(set: "development" | "test"): Promise<Opening[]> {
  const schema = z.record(z.enum(["person", "voicemail", "menu", "screener", "hold"]), z.array(sounds));
  const { value } = await readYaml(`scripts/openings/${set}.yaml`, schema);
  return Object.entries(value)
    .flatMap(([by, openings]) => openings.map((each) => ({ by: by as AnsweredBy, sounds: each })))
    .map((opening, index) => ({ ...opening, voice: VOICES[index % VOICES.length] ?? "john" }));
}

function verdictOf(log: readonly CallEvent[]): AnsweredBy | undefined {
  const acts = log.findIndex(({ type }) => type === "utterance_start" || type === "choice" || type === "verdict");
  return log.slice(0, acts < 0 ? undefined : acts).findLast((event) => event.type === "answered")?.by;
}

/** Places a call that is answered with the opening, over the simulated carrier and with the real speech models. */
export async function tryOpening(speech: Speech, opening: Opening): Promise<Outcome> {
  const clock = new VirtualClock();
  const samples = await studioOf(speech, clock, ".").render(opening.sounds, opening.voice);
  const host = await Host.prepare(await loadAgent("examples/assistant"), { speech, clock, env: {} });
  let endMs = 0;
  const { call, farEnd } = await placeSimulated({
    host,
    clock,
    assignment: { errand: ERRAND, owner: { ask: async () => undefined, async optOut() {} } },
    others: "no_answer",
    callee: {
      async answer(answered) {
        await sleep(clock, 500);
        ({ endMs } = await answered.speak(samples));
        await sleep(clock, LINGER_MS);
        answered.hangUp();
      },
    },
  }).finally(() => host.close());
  const { log } = call;
  const firstSoundMs = farEnd.audibleAtMs[0];
  return {
    verdict: verdictOf(log),
    settled: log.findLast((event) => event.type === "answered")?.by,
    gotMessage: log.some((event) => event.type === "utterance" && event.text === MESSAGE),
    delayMs: firstSoundMs && firstSoundMs - endMs,
    heard: log
      .flatMap((event) =>
        event.type === "speak_end"
          ? event.text
          : /^(?:beep|music|background_end)$/.test(event.type)
            ? `<${event.type}>`
            : [],
      )
      .join(" "),
  };
}
