// Inputs made from valid samples, and the two things that every parser owes them: no crash, and time in proportion to size.
import { createContext, Script } from "node:vm";
import fc from "fast-check";
import { expect } from "vitest";

const seed = Number(process.env.SEED ?? 20_270_301);
/** RUNS counts the inputs for a quick parser. A slow one takes a share of that. */
const runsOf = (share) => Math.ceil(share * Number(process.env.RUNS ?? 100));

export const check = (property, share = 1) => fc.assert(property, { seed, numRuns: runsOf(share) });

const ODD = [
  ...` \n\t\r\0.,;:!?'"\`*_-+#&|<>[]{}()\\/$%@=0159aeAZ’—…İßﬃ٣。\u00a0\u200d\u0301\ud800😀`,
  ...["__proto__", "constructor", "toString", "NaN", "1e999", "9".repeat(400), "-0", "<!--", "{{", "}}", "$&", "---\n"],
];
const place = fc.nat(9999);

/** A sample with some stretches cut out, doubled, or replaced by odd characters or by a piece of another. */
export function mutated(samples) {
  const edit = fc.tuple(place, fc.nat(12), fc.oneof(fc.constantFrom("", ...ODD), fc.tuple(place, place, fc.nat(30))));
  const piece = ([which, at, length]) => {
    const sample = samples[which % samples.length];
    return sample.slice(at % sample.length).slice(0, length);
  };
  const apply = (text, [at, length, insert]) => {
    const from = at % (text.length + 1);
    return text.slice(0, from) + (Array.isArray(insert) ? piece(insert) : insert) + text.slice(from + length);
  };
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 }))
    .map(([text, edits]) => edits.reduce(apply, text));
}

export function texts(samples) {
  const word = fc.constantFrom(...new Set(samples.flatMap((sample) => sample.split(" "))), ...ODD);
  const shuffled = fc.array(word, { maxLength: 12 }).map((words) => words.join(" "));
  return fc.oneof(
    { arbitrary: mutated(samples), weight: 4 },
    { arbitrary: shuffled, weight: 4 },
    fc.string({ unit: "binary" }),
  );
}

/** A binary sample with some bytes changed, mostly in its header, and perhaps cut short. */
export function mutatedBytes(samples) {
  const edit = fc.tuple(fc.oneof(fc.nat(47), fc.nat()), fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), fc.nat(255)));
  return fc
    .tuple(
      fc.nat(samples.length - 1),
      fc.array(edit, { maxLength: 6 }),
      fc.option(fc.nat(200), { freq: 2, nil: undefined }),
    )
    .map(([which, edits, length]) => {
      const bytes = Buffer.from(samples[which]);
      for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
      return bytes.subarray(0, length);
    });
}

const oddValue = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 0.5, 1e15, 1e308, "", [], {}, [null], [[]], { toString: 1 }, ...ODD),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value) {
  const inner = typeof value === "object" && value ? Object.entries(value) : [];
  return [[], ...inner.flatMap(([key, item]) => pathsIn(item).map((path) => [key, ...path]))];
}

function withValue(whole, [key, ...rest], value) {
  if (key === undefined) return value;
  const changed = { ...whole, [key]: withValue(whole[key], rest, value) };
  return Array.isArray(whole) ? Object.values(changed) : changed;
}

/** Data that keeps its syntax, and has a value or two of another kind, or left out. */
export function mutatedData(samples) {
  const apply = (data, [at, value]) => withValue(data, pathsIn(data).at(-1 - (at % pathsIn(data).length)), value);
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(place, oddValue), { maxLength: 2 }))
    .map(([data, edits]) => edits.reduce(apply, data) ?? null);
}

export const jsonTexts = (samples) =>
  fc.oneof(
    { arbitrary: mutatedData(samples).map((data) => JSON.stringify(data)), weight: 3 },
    mutated(samples.map((sample) => JSON.stringify(sample))),
  );

/** What the language says when a program has stumbled, as opposed to refused. */
const STUMBLE =
  /Cannot read prop|Cannot convert|Cannot destructure|is not a function|is not iterable|call stack|Invalid (?:array|typed array|string length|time|regular)|out of range|outside (?:of )?(?:the |buffer )?bounds/;

export function expectClear(error) {
  if (!(error instanceof Error) || [TypeError, RangeError].includes(error.constructor)) throw error;
  expect(error.message).toMatch(/\w \w/);
  expect(error.message).not.toMatch(STUMBLE);
}

/** Far longer than a slow machine needs. It ends a pattern that would never finish. */
const HANG_MS = 20_000;
const [script, context] = [new Script("run()"), createContext()];

async function cpuMsOf(run) {
  const before = process.cpuUsage();
  await script.runInContext(Object.assign(context, { run }), { timeout: HANG_MS });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Each is a start, a piece that is repeated, and an end. The piece is a few characters or words of a sample. */
function repetitions(samples, share) {
  const cut = ([sample, byWords, at, count, odd, keepsEnd]) => {
    const parts = byWords ? sample.split(/(?<=\s)/) : [...sample];
    const from = at % parts.length;
    const end = keepsEnd ? parts.slice(from + count).join("") : "x";
    return [parts.slice(0, from).join(""), odd ?? parts.slice(from, from + count).join(""), end];
  };
  const odd = fc.option(fc.constantFrom(...ODD), { freq: 2 });
  const choices = [fc.constantFrom(...samples), fc.boolean(), place, fc.constantFrom(1, 1, 2, 3, 8), odd, fc.boolean()];
  return fc.sample(fc.tuple(...choices).map(cut), { seed, numRuns: runsOf(share), unbiased: true });
}

/** Four times the input may take twice four times as long. Processor time is read, and only the least of three counts. */
export async function expectLinear(parse, samples, { known = [], size = 6000, quickMs = 12, share = 0.1 } = {}) {
  const faults = [];
  for (const [start, piece, end] of [...known, ...repetitions(samples, share)]) {
    const timeAt = (length) => cpuMsOf(() => parse(start + piece.repeat(Math.ceil(length / piece.length)) + end));
    const least = async (length) => Math.min(await timeAt(length), await timeAt(length), await timeAt(length));
    const isLinear = async (length, time) => {
      const longMs = await time(length);
      return longMs < quickMs || longMs < 8 * (await time(length / 4));
    };
    try {
      if (!(await isLinear(size, timeAt)) && !(await isLinear(size, least)) && !(await isLinear(2 * size, least)))
        throw new Error(`${Math.round(await timeAt(size))} ms for ${size} characters`);
    } catch (error) {
      faults.push(
        `${JSON.stringify([start.slice(-40), piece.slice(0, 40), end.slice(0, 20)])}: ${error.message.slice(0, 80)}`,
      );
      if (faults.length === 4) break;
    }
  }
  expect(faults).toEqual([]);
}
