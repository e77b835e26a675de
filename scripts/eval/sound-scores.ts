import { EMOTIONS, LINE_RATE_HZ } from "#core";
import { type Figure, share } from "./figure.ts";

/** A recording's own label, and the tokens that it was given. */
export interface Scored {
  was: string;
  tokens: string[];
}

export const VOCAL_TOKENS = ["laugh", "sigh", "cough"];

export const countOf = <Item>(items: readonly Item[], test: (item: Item) => unknown) => items.filter(test).length;
export const shareOf = <Item>(items: readonly Item[], test: (item: Item) => unknown) =>
  share(countOf(items, test), items.length);

export const minutesOf = (recordings: readonly { samples: Float32Array }[]) =>
  recordings.reduce((sum, { samples }) => sum + samples.length, 0) / LINE_RATE_HZ / 60;

/** A token on a recording with any other label, a cleared throat included, counts as false. */
export function vocalFigures(how: string, recordings: readonly Scored[]): Figure[] {
  return VOCAL_TOKENS.map((token) => {
    const given = recordings.filter(({ tokens }) => tokens.includes(token));
    const isMeant = ({ was }: Scored) => was === token;
    const [right, total] = [countOf(given, isMeant), countOf(recordings, isMeant)];
    const f1 = (2 * right) / (given.length + total);
    const measured = `${f1.toFixed(2)} (${right} of ${total} found, ${given.length - right} false)`;
    return { what: `F1 of <${token}> in vocal/, ${how}`, measured, target: "0.8", met: f1 >= 0.8 };
  });
}

export function falseTokenFigure(how: string, count: number, minutes: number): Figure {
  const rate = (5 * count) / minutes;
  const measured = `${rate.toFixed(2)} (${count} in ${minutes.toFixed(1)} minutes)`;
  return {
    what: `Laughs, sighs and coughs in 5 minutes of calls/, ${how}`,
    measured,
    target: "under 1",
    met: rate < 1,
  };
}

/** A recording without a token counts as neutral, and one with several goes by its first. */
export function emotionFigure(how: string, recordings: readonly Scored[]): Figure {
  const classes = [...EMOTIONS, "neutral"].map((label) => {
    const own = recordings.filter(({ was }) => was === label);
    return { label, right: countOf(own, ({ tokens }) => (tokens[0] ?? "neutral") === label), total: own.length };
  });
  const recall = classes.reduce((sum, { right, total }) => sum + right / total, 0) / classes.length;
  const counts = classes.map(({ label, right, total }) => `${label} ${right} of ${total}`).join(", ");
  const measured = `${(100 * recall).toFixed(1)}% (${counts})`;
  return { what: `Mean recall in emotion/, ${how}`, measured, target: "70%", met: recall >= 0.7 };
}

export function unmarkedFigure(what: string, unmarked: number, total: number): Figure {
  return { what, measured: share(unmarked, total), target: "90%", met: unmarked >= 0.9 * total };
}
