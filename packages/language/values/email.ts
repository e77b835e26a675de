import { readCharacters } from "./spelling.ts";
import { phraseReader, type Reading, type Token, wordAt, wordSet } from "./tokens.ts";
import type { Mention } from "./value.ts";

const SIGNS = new Map(
  Object.entries({ at: "@", dot: ".", period: ".", point: ".", underscore: "_", dash: "-", hyphen: "-", plus: "+" }),
);
/** The address comes after the last of these. */
const readLeadIn = phraseReader(`is, it's, that's, email's, address, be, use, yes, yeah, sure, okay, no, sorry, mean,
  send it to, email it to, reach me at, email me at, spelled`);
const readRemark = phraseReader("all one word, one word, all lowercase, all lower case, no spaces");
const ENDINGS = wordSet("com org net edu gov io co info biz me us uk ca au de fr in ai app dev");
const ADDRESS = /^[\p{L}\d_+-]+(?:\.[\p{L}\d_+-]+)*@[\p{L}\d-]+(?:\.[\p{L}\d-]+)*\.\p{L}{2,}$/u;
const MAX_TOKENS = 120;

/** A sign that the recogniser wrote between two tokens. A hyphen or a stop after one letter only parts spelled letters. */
function signAfter(tokens: readonly Token[], at: number): string {
  const { gap = "", word = "" } = tokens[at] ?? {};
  const next = wordAt(tokens, at + 1);
  if (next === "") return "";
  if (/^ ?[@_+] ?$/.test(gap)) return gap.trim();
  if (gap === ".") return word.length > 1 || next.length > 1 ? gap : "";
  return gap === "-" && /^\p{L}{2,} \p{L}{2,}$/u.test(`${word} ${next}`) ? gap : "";
}

function readPart(tokens: readonly Token[], at: number): Reading<string> {
  const word = wordAt(tokens, at);
  const remark = readRemark(tokens, at);
  if (remark) return { value: "", to: remark };
  const sign = SIGNS.get(word);
  if (sign) return { value: sign, to: at + 1 };
  const part = readCharacters(tokens, at) ?? { value: word.replaceAll("'", ""), to: at + 1 };
  return { value: part.value + signAfter(tokens, part.to - 1), to: part.to };
}

/** The address that starts at `from`. It ends with the last part of its domain that follows a dot. */
function readAddress(tokens: readonly Token[], from: number): Mention | undefined {
  let written = "";
  let found: Mention | undefined;
  for (let at = from; at < Math.min(tokens.length, from + MAX_TOKENS); ) {
    const part = readPart(tokens, at);
    const isSpelling =
      part.value.length === 1 && /\.\p{L}$|\.\p{L}{2}$/u.test(written) && wordAt(tokens, at - 1).length === 1;
    if (found && !written.endsWith(".") && part.value !== "." && !isSpelling) break;
    // A recogniser writes "dotcom" as one word.
    const joined = /^dot(.+)/.exec(part.value)?.[1] ?? "";
    written += ENDINGS.has(joined) ? `.${joined}` : part.value;
    at = part.to;
    if (ADDRESS.test(written)) found = { value: written, from, to: at, evident: true };
  }
  return found;
}

/** E-mail addresses, written or dictated: "j o dot lee at example dot com". */
export function findEmails(tokens: readonly Token[]): Mention[] {
  const found: Mention[] = [];
  let from = 0;
  for (let at = 0; at < tokens.length; at++) {
    const isJoined = signAfter(tokens, at) !== "" || (at > 0 && signAfter(tokens, at - 1) !== "");
    const afterLeadIn = isJoined ? undefined : readLeadIn(tokens, at);
    if (afterLeadIn) [from, at] = [afterLeadIn, afterLeadIn - 1];
    else if (wordAt(tokens, at) === "at" || signAfter(tokens, at) === "@") {
      const address = readAddress(tokens, from);
      if (address) found.push(address);
      from = address?.to ?? at + 1;
      at = from - 1;
    }
  }
  return found;
}
