import { digitRuns, plainWords } from "#language";

const CALL = "(?:call|calling|phone|phoning|ring|ringing|contact|contacting|bothering)";
const HERE = "(?:me|us|here|(?:this|my|our) (?:number|phone|line|house|office))";
const OPT_OUT = new RegExp(
  [
    `(?<!\\b(?:don't|not|never) )\\b(?:stop|quit) ${CALL}\\b`,
    `\\b(?:don't|do not|never) (?:you )?(?:ever )?${CALL}(?: ${HERE})?(?: back)? (?:ever )?(?:again|any ?more)\\b(?! (?:until|before|today|tonight|this))`,
    `(?<!\\b(?:you|they|i|we) )\\b(?:don't|do not|never) (?:ever )?${CALL}(?: ${HERE})?(?: please| thanks| thank you| goodbye| bye)*$`,
    `\\b(?:take|remove|delete|get) ${HERE} (?:off|from|out of)(?: of)? (?:\\w+ ){0,3}(?:lists?|database|system|records)\\b`,
    `\\b(?:remove|delete|lose) (?:my|this|our) (?:phone )?number\\b|\\bremove (?:me|us)$`,
    `\\b(?:do not|don't|no) call (?:list|registry)\\b|\\bopt (?:me |us )?out\\b(?! of (?!these|your|calls))|\\bunsubscribe(?: me| us|$)`,
    `\\bno more (?:phone )?calls\\b|\\b(?:don't|do not) (?:want|wish) (?:to be (?:called|contacted)|you (?:to )?${CALL}|(?:to (?:get|receive) )?(?:any |these |your |more |further )+(?:phone )?calls)\\b`,
    "\\bleave (?:me|us) alone\\b|^(?:please )?stop (?:these|the) calls\\b",
  ].join("|"),
);

/** Whether the words ask not to be called again. "Don't call before five" does not. */
export function optsOut(text: string): boolean {
  return text.split(/[.?!]/).some((sentence) => OPT_OUT.test(plainWords(sentence)));
}

/** Whether a person says that they will put the call on hold, or give it to somebody else. */
export function handsOn(text: string): boolean {
  return /\b(?:transfer(?:ring)?|connect(?:ing)?|pass(?:ing)?|hand(?:ing)?) (?:you|your call|the call)\b|\bput(?:ting)? you through\b|\b(?:put(?:ting)?|plac(?:e|ing)) you on (?:a )?(?:\w+ )?hold\b|\b(?:please|can you|could you|mind) hold(?:ing)?\b|\bhold (?:please|the line)\b|\b(?:let me|i'll) (?:go )?(?:get|fetch|grab) (?:him|her|them|my|a|an|someone|somebody)\b/.test(
    plainWords(text),
  );
}

/** Whether a person asks for a little time. */
export function asksToWait(text: string): boolean {
  return /\b(?:one|a|just a) (?:moment|minute|second|sec)\b|\b(?:hold|hang) on\b|\bbear with\b|\blet me (?:just )?(?:check|see|look|pull|find|take a look)\b/.test(
    plainWords(text),
  );
}

/** How a person says, in plain words, that something has been done. */
export const COMPLETES =
  /^(?:okay |ok )?done\b|\b(?:all set|all done|(?:will|'ll)? ?be (?:ready|sent|shipped|delivered)|taken care of|(?:that's|that is|it's|it is) (?:now |all )?done|(?:has|have|'ve|'s) (?:now )?(?:been )?(?:applied|cancell?ed|booked|changed|updated|scheduled|processed|submitted|closed|moved|issued|renewed|refilled)|(?:is|are|'re) (?:now )?(?:booked|cancell?ed|confirmed|scheduled))\b/;

const REFERENCE =
  /\b(confirmation|reference|case|ticket|tracking|claim|order|booking|authori[sz]ation) (?:number|code|id)\b/gi;
/** Letters, said one by one or written in capitals, that stand just before a code's digits. */
const LETTERS = /(?:\b[A-Z]{1,4}[ ,.-]*)+$/;
const MIN_REFERENCE_DIGITS = 3;

export function namesReference(text: string): boolean {
  return text.search(REFERENCE) >= 0;
}

/** The code that some words open with or lead up to, as in "it's A B 4 4 1". */
export function codeIn(text: string): string | undefined {
  const written = /\b(?=[A-Z\d-]{0,40}\d[A-Z]|[A-Z]{1,40}-?\d)[A-Z\d-]{4,40}\b(?![ ,-]{0,9}\d)/.exec(text)?.[0];
  const run = digitRuns(text).find(
    ({ digits, start }) => digits.length >= MIN_REFERENCE_DIGITS && text[start - 1] !== "$",
  );
  const letters = run && (LETTERS.exec(text.slice(Math.max(0, run.start - 24), run.start))?.[0] ?? "");
  return written?.replaceAll("-", "") ?? (run && `${letters?.replace(/[^A-Z]/g, "")}${run.digits}`);
}

/** Reference numbers that the words give, by what they are called. */
export function referencesIn(text: string): Record<string, string> {
  const labels = [...text.matchAll(REFERENCE)];
  const found = labels.flatMap((label, index) => {
    const code = codeIn(text.slice(label.index + label[0].length, labels[index + 1]?.index).slice(0, 120));
    return code ? [[label[1]?.toLowerCase(), code]] : [];
  });
  return Object.fromEntries(found);
}
