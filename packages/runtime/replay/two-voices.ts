import { levelDb } from "#audio";
import { mean, VOICE_WINDOW } from "#core";
import { analyser, decibels, pitchOf, sumOf } from "#perception";
import type { Span } from "./far-side.ts";
import { cutOf } from "./stretches.ts";

/** The edges of the bands, in bins of 31 Hz. The outer ones tell most about the microphone and the line. */
const EDGES = [2, 5, 8, 12, 17, 24, 33, 45, 60, 78, 98, 112, 128];
/** Only frames this near to a stretch's loudest are the voice, and not the room. */
const VOICE_RANGE_DB = 20;
/** A semitone of pitch counts for this many decibels in one band. */
const DB_PER_SEMITONE = 3;
/** What a stretch sounds like depends less on its words, the longer it is, up to about this. */
const TELLING_MS = 3000;
const ROUNDS = 10;

/** A stretch's mean level in each band, and its median pitch. */
function timbreOf(samples: Float32Array): number[] {
  const analyse = analyser(VOICE_WINDOW, VOICE_WINDOW);
  const all = Array.from({ length: Math.max(1, Math.floor(samples.length / VOICE_WINDOW)) }, (_, index) =>
    samples.subarray(index * VOICE_WINDOW, (index + 1) * VOICE_WINDOW),
  );
  const floorDb = all.reduce((loudest, frame) => Math.max(loudest, levelDb(frame)), -Infinity) - VOICE_RANGE_DB;
  const frames = all.filter((frame) => levelDb(frame) > floorDb);
  const bands = frames.map((frame) => {
    const { power } = analyse(frame);
    return EDGES.slice(1).map((edge, band) => decibels(sumOf(power, EDGES[band], edge)));
  });
  const pitches = frames.flatMap((frame) => pitchOf(frame) ?? []).sort((a, b) => a - b);
  return [
    ...EDGES.slice(1).map((_, band) => mean(bands.map((levels) => levels[band] ?? 0))),
    DB_PER_SEMITONE * (pitches[Math.floor(pitches.length / 2)] ?? Number.NaN),
  ];
}

/** A stretch with no pitch is compared by its bands alone. */
const distance = (a: readonly number[], b: readonly number[]) =>
  a.reduce((sum, value, index) => sum + ((value - (b[index] ?? 0)) ** 2 || 0), 0);

interface Point {
  timbre: number[];
  weight: number;
}

function centreOf(points: readonly Point[]): number[] {
  return (points[0]?.timbre ?? []).map((_, index) => {
    const known = points.filter(({ timbre }) => !Number.isNaN(timbre[index]));
    const total = (of: (point: Point) => number) => known.reduce((sum, point) => sum + point.weight * of(point), 0);
    return total(({ timbre }) => timbre[index] ?? 0) / total(() => 1);
  });
}

/** Two-means, from two of the points. */
function splitFrom(points: readonly Point[], seeds: number[][]): { sides: number[]; cost: number } {
  let centres = seeds;
  let sides: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [first = [], second = []] = centres;
    sides = points.map(({ timbre }) => Number(distance(timbre, second) < distance(timbre, first)));
    centres = [0, 1].map((side) => centreOf(points.filter((_, index) => sides[index] === side)));
  }
  const costs = points.map(({ timbre, weight }, index) => weight * distance(timbre, centres[sides[index] ?? 0] ?? []));
  return { sides, cost: mean(costs) };
}

/** Shares a channel's stretches between two voices, by how they sound. The first is the one that opens the call. */
export function twoVoicesOf(samples: Float32Array, stretches: readonly Span[]): [Span[], Span[]] {
  const points = stretches.map((span) => ({
    timbre: timbreOf(cutOf(samples, span)),
    weight: Math.min(1, (span.endMs - span.startMs) / TELLING_MS),
  }));
  const [longest, ...others] = points.toSorted((a, b) => b.weight - a.weight).slice(0, ROUNDS);
  const splits = longest ? others.map(({ timbre }) => splitFrom(points, [longest.timbre, timbre])) : [];
  const { sides = [] } = splits.sort((a, b) => a.cost - b.cost)[0] ?? {};
  // A click or a breath before the greeting opens nothing.
  const opener =
    sides[
      Math.max(
        0,
        points.findIndex(({ weight }) => weight >= 1 / 3),
      )
    ];
  return [
    stretches.filter((_, index) => sides[index] === opener),
    stretches.filter((_, index) => sides[index] !== opener),
  ];
}
