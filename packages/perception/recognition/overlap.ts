import { plainWords } from "#language";

/** How many words the shared audio of two clips holds: at an ordinary pace, and at most. */
const SHARED_WORDS = { usual: 4, most: 10 };
/** The word at a clip's very edge is cut, and may come out as up to this many wrong ones. */
const EDGE_WORDS = 2;

/** In "five five five five" runs of every length match, and the usual length is the best guess. */
function meritOf(length: number, edgeWords: number): number {
  const surplus = Math.max(0, length - SHARED_WORDS.usual);
  return length - 1.1 * surplus - 0.4 * edgeWords;
}

/**
 * Two transcripts as one. If their audio overlaps, they are joined at the longest run of words that ends one and
 * starts the other. With no such run both stay whole, since a doubled word does less harm than a lost one.
 */
export function joined(earlier: string, later: string, overlaps = false): string {
  const [first = [], second = []] = [earlier, later].map((text) => text.split(" ").filter(Boolean));
  const [tail, head] = [first.slice(-SHARED_WORDS.most).map(plainWords), second.map(plainWords)];
  let best = { merit: 0, dropped: 0, skipped: 0 };
  for (let cutOff = 0; overlaps && cutOff <= EDGE_WORDS; cutOff++) {
    for (let skipped = 0; skipped <= EDGE_WORDS; skipped++) {
      for (let length = 1; length <= tail.length - cutOff; length++) {
        const run = tail.slice(tail.length - cutOff - length, tail.length - cutOff);
        if (!run.every((word, index) => word === head[skipped + index])) continue;
        const merit = meritOf(length, cutOff + skipped);
        if (merit > best.merit) best = { merit, dropped: cutOff + 1, skipped: skipped + length - 1 };
      }
    }
  }
  return [...first.slice(0, first.length - best.dropped), ...second.slice(best.skipped)].join(" ");
}
