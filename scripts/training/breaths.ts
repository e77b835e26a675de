import { concat } from "#audio";
import { LINE_RATE_HZ } from "#core";
import { type Augmenter, atLoudness, silence } from "./augment.ts";

/** The ranges of the first three resonances of an open, slack mouth. */
const FORMANTS_HZ = [
  [450, 950],
  [1000, 1700],
  [2300, 3100],
] as const;

function resonated(source: Float32Array, hz: number, widthHz: number): Float32Array {
  const fade = Math.exp((-Math.PI * widthHz) / LINE_RATE_HZ);
  const turn = 2 * fade * Math.cos((2 * Math.PI * hz) / LINE_RATE_HZ);
  let [last, before] = [0, 0];
  return source.map((sample) => {
    const next = sample + turn * last - fade * fade * before;
    before = last;
    last = next;
    return next;
  });
}

/** Air through the mouth. It swells for the share `rise` of its length, and the higher `fall`, the sooner it fades. */
function breath(
  change: Augmenter,
  shape: { seconds: number; rise: number; fall: number; voice: number },
): Float32Array {
  const { seconds, rise, fall, voice } = shape;
  const [pitchHz, voicedShare] = [change.between(110, 300), change.between(0.2, 0.6)];
  let phase = 0;
  let air: Float32Array = silence(seconds).map((_, i, { length }) => {
    const done = i / length;
    phase = (phase + (pitchHz * (1 - 0.5 * done) * change.between(0.8, 1.2)) / LINE_RATE_HZ) % 1;
    const voicing = voice * Math.max(0, 1 - done / voicedShare) * (2 * Math.sin(2 * Math.PI * phase) + phase - 0.5);
    return Math.min(1, done / rise) * (1 - done) ** fall * (change.between(-1, 1) + voicing);
  });
  for (const [low, high] of FORMANTS_HZ) air = resonated(air, change.between(low, high), change.between(120, 450));
  return atLoudness(air, -20);
}

/** Few sighs are on record, so more are made: a long breath out that fades, at times starting with a falling voice. */
export function syntheticSigh(change: Augmenter): Float32Array {
  const [seconds, rise, fall] = [change.between(0.8, 2.2), change.between(0.05, 0.3), change.between(0.8, 2.5)];
  const out = breath(change, { seconds, rise, fall, voice: change.pick([0, 0, 0.3, 1, 2]) });
  if (change.chance(0.7)) return out;
  const drawn = breath(change, { seconds: change.between(0.4, 0.8), rise: 0.7, fall: 0.5, voice: 0 });
  return concat([atLoudness(drawn, change.between(-38, -26)), silence(change.between(0, 0.2)), out]);
}

/** What a sigh is not: one short breath, or several in a row. */
export function syntheticBreathing(change: Augmenter): Float32Array {
  const count = change.pick([1, 1, 3, 4, 6]);
  const breaths = Array.from({ length: count }, () => {
    const [seconds, rise] = [change.between(0.2, count === 1 ? 0.55 : 0.9), change.between(0.2, 0.8)];
    const one = breath(change, { seconds, rise, fall: change.between(0.3, 1.2), voice: 0 });
    return [atLoudness(one, change.between(-28, -20)), silence(change.between(0.02, 0.2))];
  });
  return concat(breaths.flat());
}
