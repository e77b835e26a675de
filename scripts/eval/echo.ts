import { join } from "node:path";
import { concat } from "#audio";
import { type CallEvent, LINE_RATE_HZ, realClock } from "#core";
import { comparableWords } from "#language";
import { withoutEcho } from "#perception";
import { say } from "#runtime";
import { type EchoPath, echoLine, FRAME_SAMPLES, framesOf, seeded } from "#simulator";
import { echoCalls } from "../echo-call.ts";
import { readCalls } from "../recordings.ts";
import { type Evaluate, share } from "./figure.ts";
import { wordErrors } from "./words.ts";

const LINES: Partial<EchoPath>[] = [{}, { roomMs: 400 }, { clipAt: 0.15 }, { roomMs: 300, clipAt: 0.25, noiseDb: -55 }];
const GREETINGS = [
  "Hello, this is the bank. I can tell you a balance, pay a bill, or replace a card. How can I help?",
  "Thanks for calling. Our branches are open from nine to five on weekdays, and on Saturdays until noon.",
  "Good afternoon. Please tell me your name, and then what it is that you are calling about today.",
];
const REPLY = "Sure, I can do that for you.";
const CALLS = 60;
/** One call mostly waits for the models' workers. */
const CALLS_AT_ONCE = 12;

const turnsOf = (log: CallEvent[]) => log.flatMap((event) => (event.type === "turn" ? event.text : [])).join(" ");
const onsetsOf = (log: CallEvent[]) => log.flatMap(({ type, atMs }) => (type === "speak_start" ? atMs : []));

/** The remover's processor time for each minute of calls in which the two sides take turns, six times each. */
function cpuMsPerMinute(path: EchoPath, voice: Float32Array, turns: readonly Float32Array[]): number {
  const idle = withoutEcho(() => ({ hear() {}, steer() {}, flush() {}, close() {} }));
  let [cpuMs, samples] = [0, 0];
  for (let first = 0; first < turns.length; first += 6) {
    const [line, listener] = [echoLine(path), idle(() => {})];
    for (const turn of turns.slice(first, first + 6)) {
      const said = concat([new Float32Array(voice.length), turn, new Float32Array(LINE_RATE_HZ / 2)]);
      const played = new Float32Array(said.length);
      played.set(voice);
      const frames = framesOf(played).map((frame, index) => line(frame, said.subarray(index * FRAME_SAMPLES)));
      const before = process.cpuUsage();
      listener.ownVoice?.send(voice);
      for (const frame of frames) listener.hear(frame);
      const { user, system } = process.cpuUsage(before);
      cpuMs += (user + system) / 1000;
      samples += said.length;
    }
  }
  return Math.round(cpuMs / (samples / LINE_RATE_HZ / 60));
}

/** Each line is called three times: by a silent caller, by one who interrupts, and by the same one with no echo. */
export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const turns = (await readCalls(join(corpus, "calls")))
    .flatMap((call) => call.turns)
    .filter(({ words }) => words.split(" ").length >= 4);
  const totals = { disturbed: 0, words: 0, errorsWith: 0, errorsWithout: 0 };
  const laterMs: number[] = [];
  const chosen = turns.slice(0, CALLS);
  const waiting = chosen.entries();
  const lane = async () => {
    const run = await echoCalls(speech);
    for (const [index, { samples, words }] of waiting) {
      const random = seeded(index + 1);
      const path = {
        delayMs: Math.round(800 * random()),
        lossDb: 6 + 30 * random() ** 2,
        ...LINES[index % LINES.length],
      };
      const call = { greeting: GREETINGS[index % GREETINGS.length] ?? "", reply: REPLY, seed: index };
      const caller = { atMs: Math.round(300 + 3000 * random()), samples };
      const silent = await run({ ...call, path });
      const echoed = await run({ ...call, path, caller });
      const plain = await run({ ...call, path: { ...path, lossDb: Infinity }, caller });

      const said = comparableWords(words);
      const later = (onsetsOf(echoed)[0] ?? Infinity) - (onsetsOf(plain)[0] ?? 0);
      if (onsetsOf(silent).length > 0) totals.disturbed++;
      totals.words += said.length;
      totals.errorsWith += wordErrors(said, comparableWords(turnsOf(echoed)));
      totals.errorsWithout += wordErrors(said, comparableWords(turnsOf(plain)));
      laterMs.push(later);
      show(
        `${JSON.stringify(path)} alone [${onsetsOf(silent)}], ${later} ms later\n  ${turnsOf(plain)}\n  ${turnsOf(echoed)}`,
      );
      progress(laterMs.length, chosen.length);
    }
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, lane));
  const voice = (await say(await speech.voice(realClock()), GREETINGS[0] ?? "")).samples;
  const clips = chosen.map(({ samples }) => samples);
  const [cpuWith, cpuWithout] = [15, Infinity].map((lossDb) =>
    cpuMsPerMinute({ delayMs: 200, lossDb, noiseDb: -60 }, voice, clips),
  );
  laterMs.sort((a, b) => a - b);
  const at = (part: number) => laterMs[Math.floor(part * (laterMs.length - 1))];
  return [
    { what: "Calls in which echo alone paused the agent", measured: share(totals.disturbed, chosen.length) },
    {
      what: "How much later a caller is noticed over echo",
      measured: `median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, most ${at(1)} ms (${chosen.length} calls)`,
    },
    { what: "Word errors of a caller who interrupts, over echo", measured: share(totals.errorsWith, totals.words) },
    { what: "The same without echo", measured: share(totals.errorsWithout, totals.words) },
    { what: "Processor time for each minute of a call", measured: `${cpuWith} ms with echo, ${cpuWithout} ms without` },
  ];
};
