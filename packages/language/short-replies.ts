import { isBackchannel, isFarewell, isPlainYes, saysYes } from "./turns/backchannel.ts";

/** How the loop understands the few words that it acts on without a thinker. */
export interface ShortReplies {
  isBackchannel(text: string): boolean;
  isFarewell(text: string): boolean;
  saysYes(text: string): boolean;
  isPlainYes(text: string): boolean;
}

export const ENGLISH_REPLIES: ShortReplies = { isBackchannel, isFarewell, saysYes, isPlainYes };

/** Longer speech is meant, whatever its words. */
const MAX_CHARACTERS = 100;

/** Short replies in any language, from lists of phrases. Hums and "okay" show attention everywhere, but are no yes. */
export function repliesOf(lists: Record<"yes" | "acknowledgements" | "farewells", readonly string[]>): ShortReplies {
  // Not every script has spaces between its words.
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const spaced = (text: string) =>
    [...segmenter.segment(text.normalize().toLowerCase().replaceAll("’", "'"))]
      .map(({ segment, isWordLike }) => (isWordLike ? ` ${segment} ` : ""))
      .join("");
  const consistsOf = (phrases: readonly string[]) => {
    const longestFirst = phrases.map(spaced).sort((a, b) => b.length - a.length);
    return (text: string) =>
      text.length <= MAX_CHARACTERS &&
      isBackchannel(longestFirst.reduce((rest, phrase) => rest.replaceAll(phrase, ""), spaced(text)));
  };
  const yes = lists.yes.map(spaced).filter(Boolean);
  const acknowledges = consistsOf([...lists.yes, ...lists.acknowledgements]);
  const agrees = (text: string) =>
    acknowledges(text) && !/[?¿？؟]/.test(text) && yes.some((phrase) => spaced(text).includes(phrase));
  return {
    isBackchannel: acknowledges,
    isFarewell: consistsOf(Object.values(lists).flat()),
    saysYes: agrees,
    isPlainYes: agrees,
  };
}
