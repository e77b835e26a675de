import { isCommonWord } from "./values/common-words.ts";

/** Capitalised words in a row. A placeholder or a control tag is all capitals, and so is none. */
const NAME = /\p{Lu}\p{Ll}[\p{L}'’-]*(?: \p{Lu}\p{Ll}[\p{L}'’-]*){0,3}/gu;

/** The names in a piece of speech, which either side is likely to say again. */
export function notableTerms(text: string): string[] {
  const names = [...text.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const before = text.slice(Math.max(0, index - 8), index);
    const opensSentence = /(?:^|[.?!\]]\s*)$/.test(before) && !/\b(?:Dr|Mrs?|Ms)\. $/.test(before);
    const words = name.split(" ").slice(opensSentence ? 1 : 0);
    return words.every((word) => isCommonWord(word.toLowerCase())) ? [] : words.join(" ");
  });
  return [...new Set(names)];
}
