import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import type { CallEvent } from "#core";
import { comparableWords } from "#language";
import { echoCalls } from "../echo-call.ts";
import type { EchoPath } from "../echo-line.ts";
import { readCalls } from "../recordings.ts";
import { seeded } from "../training/random.ts";
import { type Evaluate, share } from "./figure.ts";

const LINES: Partial<EchoPath>[] = [{}, { roomMs: 400 }, { clipAt: 0.15 }, { roomMs: 300, clipAt: 0.25, noiseDb: -55 }];
const GREETINGS = [
  "Hello, this is the bank. I can tell you a balance, pay a bill, or replace a card. How can I help?",
  "Thanks for calling. Our branches are open from nine to five on weekdays, and on Saturdays until noon.",
  "Good afternoon. Please tell me your name, and then what it is that you are calling about today.",
];
const REPLY = "Sure, I can do that for you.";
const CALLS = 60;

const turnsOf = (log: CallEvent[]) => log.flatMap((event) => (event.type === "turn" ? event.text : [])).join(" ");
const onsetsOf = (log: CallEvent[]) => log.flatMap(({ type, atMs }) => (type === "speak_start" ? atMs : []));

function wordErrors(said: string[], heard: string[]): number {
  const known = [...new Set([...said, ...heard])];
  const letters = (words: string[]) => String.fromCharCode(...words.map((word) => known.indexOf(word)));
  return distance(letters(said), letters(heard));
}

/** Each line is called three times: by a silent caller, by one who interrupts, and by the same one with no echo. */
export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const turns = (await readCalls(join(corpus, "calls")))
    .flatMap((call) => call.turns)
    .filter(({ words }) => words.split(" ").length >= 4);
  const run = await echoCalls(speech);
  const random = seeded(9);
  const totals = { disturbed: 0, words: 0, errorsWith: 0, errorsWithout: 0 };
  const laterMs: number[] = [];
  const chosen = turns.slice(0, CALLS);
  for (const [index, { samples, words }] of chosen.entries()) {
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
    progress(index + 1, chosen.length);
  }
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
  ];
};
