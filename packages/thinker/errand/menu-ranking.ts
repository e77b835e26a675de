import { ACTIONS, goesBack, keywordsOf, type Likeness, type MenuOption } from "#core";
import { plainWords } from "#language";
import { topicOf } from "./purpose.ts";
import type { Turn } from "./turn.ts";

/** MiniLM's scores for a goal and an option: related ones are above the first, and unrelated ones below the second. */
export const CLOSE = 0.4;
export const PLAUSIBLE = 0.2;
/** Added for a word of the goal, or another word for its action. */
const SHARED_WORD = 0.1;

const stemsOf = (text: string) => keywordsOf(text).flatMap((word) => (word.length > 3 ? word.slice(0, 4) : []));

const actionOf = (text: string) => Object.values(ACTIONS).find((action) => action.test(plainWords(text)));

/** Menus ask what a call is about at one level, and what is wanted at another. These are the parts still to be asked. */
async function openParts(topic: string, way: readonly string[], likeness: Likeness): Promise<string[]> {
  const parts = topic.split(/ (?:(?:of|on|for|to|with|about|from|in) )?(?:my|our) /i);
  const [settled = 0] = parts.length > 1 && way.length > 0 ? await likeness(way, parts.slice(-1)) : [];
  return settled > CLOSE ? parts.slice(0, -1) : parts;
}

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
  const partFits = await likeness(await openParts(topic, way, likeness), labels);
  const stems = stemsOf(topic);
  const open = stems.filter((stem) => !way.flatMap(stemsOf).includes(stem));
  const action = actionOf(topic);
  const bonusOf = (label: string, wanted: string[]) =>
    stemsOf(label).some((stem) => wanted.includes(stem)) || action?.test(plainWords(label)) ? SHARED_WORD : 0;
  return options
    .map((option, at) => {
      const [whole = 0, part = 0] = [scores[at], partFits[at]];
      return {
        option,
        score: Math.max(whole, (whole + part) / 2) + bonusOf(option.label, stems),
        fit: (fits[at] ?? 0) + part / 2 + bonusOf(option.label, open),
      };
    })
    .sort((a, b) => b.fit - a.fit);
}
