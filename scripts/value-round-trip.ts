import { createHash } from "node:crypto";
import { concat, decodeMulaw, encodeMulaw } from "#audio";
import { SAMPLES_PER_MS, type Synthesizer, type Transcriber } from "#core";
import { DAY_MS, findValues, type Value, type ValueSpec } from "#language";
import { say } from "#runtime";

export interface ValueSentence {
  text: string;
  spec: ValueSpec;
  value: Value;
}

/** A whole number from `low` to `high`. */
type Draw = (low: number, high: number) => number;

const TODAY = "2027-01-04";

const pick = (draw: Draw, ...options: string[]) => options[draw(0, options.length - 1)] ?? "";
const inSentence = (draw: Draw, written: string, ...carriers: string[]) =>
  pick(draw, ...carriers)
    .replace("_", () => written)
    .replace("..", ".");

function amount(draw: Draw): ValueSentence {
  const cents = draw(0, 2) === 0 ? 0 : draw(1, 99);
  const value = (100 * draw(1, 10 ** draw(2, 4)) + cents) / 100;
  const written = `$${value.toLocaleString("en-US", { minimumFractionDigits: cents ? 2 : 0 })}`;
  const carriers = ["Your balance is _.", "That comes to _ in total.", "I can refund _ today.", "The fee is _."];
  return { text: inSentence(draw, written, ...carriers), spec: { kind: "money" }, value };
}

function date(draw: Draw): ValueSentence {
  const past = draw(0, 3) === 0;
  const day = new Date(Date.parse(TODAY) + DAY_MS * (past ? -draw(6000, 28_000) : draw(2, 350)));
  const format = (options: Intl.DateTimeFormatOptions) =>
    day.toLocaleDateString("en-US", { timeZone: "UTC", month: "long", day: "numeric", ...options });
  const value = day.toISOString().slice(0, 10);
  const withYear = [format({ year: "numeric" }), format({ year: "numeric", month: "numeric" }), value];
  const written = pick(draw, ...withYear, ...(past ? [] : [format({}), format({ weekday: "long" })]));
  const carriers = past
    ? ["I have your date of birth as _.", "You were born on _, correct?"]
    : ["Your appointment is on _.", "It should arrive by _.", "Does _ work for you?"];
  return { text: inSentence(draw, written, ...carriers), spec: { kind: "date", past }, value };
}

function time(draw: Draw): ValueSentence {
  const hour = draw(6, 22);
  const minutes = String(draw(0, 1) ? 15 * draw(0, 3) : draw(0, 59)).padStart(2, "0");
  const half = hour < 12 ? pick(draw, " AM", " a.m.", "am") : pick(draw, " PM", " p.m.", "pm");
  const written = `${hour % 12 || 12}${minutes === "00" && draw(0, 1) ? "" : `:${minutes}`}${half}`;
  const carriers = ["I have an opening at _.", "Your flight leaves at _.", "Would _ suit you?", "We close at _ today."];
  const value = `${String(hour).padStart(2, "0")}:${minutes}`;
  return { text: inSentence(draw, written, ...carriers), spec: { kind: "time" }, value };
}

function digits(draw: Draw): ValueSentence {
  const carrier = pick(
    draw,
    "Your card ends in ####.",
    "The ZIP code is #####, right?",
    "Your confirmation code is ######.",
    "The order number is ########.",
    "You can reach us at ###-###-####.",
    "I have (###) ###-#### on file.",
  );
  const text = carrier.replaceAll("#", () => String(draw(0, 9)));
  const value = text.replace(/\D/g, "");
  return { text, spec: { kind: "digits", length: value.length }, value };
}

/** Sentences as a language model would write them, each with one value. A seed always gives the same ones. */
export function valueSentences(seed: string, countPerKind: number): ValueSentence[] {
  let draws = 0;
  const draw: Draw = (low, high) =>
    low + (createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32LE() % (high - low + 1));
  return Array.from({ length: countPerKind }, () => [amount, date, time, digits].map((make) => make(draw))).flat();
}

/** What the recogniser makes of audio that has crossed a phone line. */
export async function heardOverLine(transcriber: Transcriber, samples: Float32Array): Promise<string> {
  const silence = new Float32Array(200 * SAMPLES_PER_MS);
  const clip = decodeMulaw(encodeMulaw(concat([silence, samples, silence])));
  const options = { withinMs: 0, voiced: true, signal: new AbortController().signal };
  return (await transcriber.transcribe(clip, options)).text;
}

/** It is right only if the value comes back, and no other of its kind does. */
export async function roundTrip(voice: Synthesizer, transcriber: Transcriber, { text, spec, value }: ValueSentence) {
  const heard = await heardOverLine(transcriber, (await say(voice, text)).samples);
  const found = findValues(heard, spec, { today: TODAY, asked: true });
  return { heard, isRight: found.length === 1 && found[0]?.value === value };
}
