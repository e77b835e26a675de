import { runInNewContext } from "node:vm";
import { inContext, type Passage, type PassageIndex } from "./passages.ts";

/** Searches for other calls wait meanwhile. */
const LIMIT_MS = 250;

/** The passages that match a regular expression, in any case. A pattern that backtracks without end is stopped. */
export function grepPassages(indexes: readonly PassageIndex[], pattern: string, count: number) {
  const expression = new RegExp(pattern, "i");
  const matches: Passage[] = [];
  let isWhole = true;
  function scan() {
    for (const { entries } of indexes)
      for (const { passage } of entries)
        if (matches.length <= count && expression.test(inContext(passage))) matches.push(passage);
  }
  try {
    runInNewContext("scan()", { scan }, { timeout: LIMIT_MS });
  } catch {
    isWhole = false;
  }
  return { passages: matches.slice(0, count), hasMore: matches.length > count, isWhole };
}
