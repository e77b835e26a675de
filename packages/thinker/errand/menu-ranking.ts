import { goesBack, keywordsOf, type MenuOption } from "#core";
import { topicOf } from "./purpose.ts";
import type { Turn } from "./turn.ts";

/** MiniLM's scores for a goal and an option: related ones are above the first, and unrelated ones below the second. */
export const CLOSE = 0.4;
export const PLAUSIBLE = 0.2;

const stemsOf = (text: string) => keywordsOf(text).flatMap((word) => (word.length > 3 ? word.slice(0, 4) : []));

/**
 * The options that lead on, the best `fit` first. `score` is how close an option's own words are to the goal. Its fit
 * is that of those words with the `way` to them, since what the earlier choices have settled tells no option apart.
 */
export async function ranked(all: readonly MenuOption[], way: readonly string[], { errand, likeness }: Turn) {
  const options = all.filter(({ label }) => !goesBack(label));
  const topic = topicOf(errand);
  const labels = options.map(({ label }) => label);
  const scores = await likeness([topic], labels);
  const inPlace = labels.map((label) => [label, ...way].join(", "));
  const fits = way.length > 0 ? await likeness([topic], inPlace) : scores;
  const stems = stemsOf(topic);
  const open = stems.filter((stem) => !way.flatMap(stemsOf).includes(stem));
  const bonusOf = (label: string, wanted: string[]) => (stemsOf(label).some((stem) => wanted.includes(stem)) ? 0.1 : 0);
  return options
    .map((option, at) => ({
      option,
      score: (scores[at] ?? 0) + bonusOf(option.label, stems),
      fit: (fits[at] ?? 0) + bonusOf(option.label, open),
    }))
    .sort((a, b) => b.fit - a.fit);
}
