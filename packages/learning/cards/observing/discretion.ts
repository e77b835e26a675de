import { type CallEvent, ERRAND_TOOL, type Errand, keywordsOf, reportOf } from "#core";
import { ANY_DAY, digitRuns, findValues, replaceRuns, SECRET_PLACEHOLDER, valueAt } from "#language";
import { redactorOf } from "../../review/redaction.ts";
import { withoutContacts } from "../contacts.ts";
import { isEveryday, isSlight } from "../everyday-words.ts";

const GAP = "[…]";
/** A label such as "[name]" is passed over. */
const WORD = /\[[^\]]*\]|[\p{L}\d][\p{L}\d'’]*/gu;
const MIN_CODE_DIGITS = 3;
const MAX_QUOTE_CHARACTERS = 200;

/** What the owner answered during the call, by the fact's name. */
export function answersIn(log: readonly CallEvent[]): [string, string][] {
  const questions = new Map<number, string>();
  return log.flatMap((event): [string, string][] => {
    if (event.type === "tool_start" && event.name === ERRAND_TOOL.askOwner)
      questions.set(event.run, String(valueAt(event.args, "fact")));
    if (event.type !== "tool_result" || event.result.status !== "ok") return [];
    const fact = questions.get(event.run);
    return fact ? [[fact, String(event.result.value)]] : [];
  });
}

function withoutCodes(text: string): string {
  const sums = findValues(text, { kind: "money" }, { today: ANY_DAY, asked: false });
  const codes = digitRuns(text).filter(
    ({ digits, start, end }) =>
      digits.length >= MIN_CODE_DIGITS && !sums.some((sum) => sum.start < end && start < sum.end),
  );
  return replaceRuns(text, codes, () => GAP);
}

/** Knows what in one call belongs to the customer, and keeps it out of what the call teaches. */
export class Discretion {
  readonly #redactor;
  /** The words of their name, facts and references. */
  readonly #personal: ReadonlySet<string>;
  /** The words of the goal, but for those that the company's own menu has. */
  readonly #private: ReadonlySet<string>;
  readonly #digits: string[];

  constructor(log: readonly CallEvent[], { goal, onBehalfOf, facts, notes, ownerNumber = "" }: Errand) {
    const own = [
      ...[onBehalfOf, ownerNumber, log.find((event) => event.type === "call_start")?.from ?? ""],
      ...Object.values({ ...facts, ...Object.fromEntries(answersIn(log)) }),
      ...Object.values(reportOf(log).notes.references),
    ];
    const wordsOf = (texts: readonly string[]) => texts.flatMap(keywordsOf).filter((word) => !isEveryday(word));
    const options = wordsOf(log.flatMap((event) => (event.type === "choice" && event.keys && event.option) || []));
    this.#redactor = redactorOf(log, { labels: true });
    this.#personal = new Set(wordsOf(own));
    this.#private = new Set(wordsOf([goal, ...notes.todo]).filter((word) => !options.includes(word)));
    this.#digits = [...own, goal].map((text) => text.replace(/\D/g, ""));
  }

  isPersonal(keyword: string): boolean {
    return this.#personal.has(keyword) || this.#redactor.text(keyword) !== keyword;
  }

  isPublic(keyword: string): boolean {
    return !this.#private.has(keyword) && !this.isPersonal(keyword);
  }

  /** Whether the customer's own details hold these digits. */
  owns(digits: string): boolean {
    return this.#digits.some((own) => own.includes(digits.slice(-10)));
  }

  /** The words as a card may hold them. `kept` are keywords that the lesson is about. */
  text(words: string, kept: readonly string[] = []): string {
    const bare = withoutContacts(words.replace(/[\p{C}\s]+/gu, " ")).replace(SECRET_PLACEHOLDER, GAP);
    const known = withoutCodes(this.#redactor.text(bare));
    let isTheirs = false;
    const masked = known.replace(WORD, (word, at: number) => {
      const keywords = word.startsWith("[") ? [] : keywordsOf(word);
      const telling = keywords.filter((each) => !isEveryday(each) && !kept.includes(each));
      const opensSentence = /(?:^|[.?!] )$/.test(known.slice(0, at));
      const isName = /^\p{Lu}.*\p{Ll}/u.test(word) && (!opensSentence || known[at + word.length] === ",");
      const isCode = /\d/.test(word) && /\p{L}/u.test(word);
      // What follows "your" is the customer's, though the task may never have named it.
      const isHidden = isTheirs || isName || isCode || telling.some((each) => !this.isPublic(each));
      isTheirs = /^(?:your|his|her|their)$/i.test(word) || (isTheirs && !keywords.every(isSlight));
      return telling.length > 0 && isHidden ? GAP : word;
    });
    return masked.replace(/\[…\](?:[ ,.-]*\[…\])+/g, GAP).trim();
  }

  /** The least of a sentence that shows the point: from the first clause that `shows` it to the last. */
  quote(sentence: string, shows: (clause: string) => boolean, kept?: readonly string[]): string {
    const clauses = sentence.split(/(?<=[,;:]) (?!\d)| (?=(?:because|since|so|but) )/);
    const [first, last] = [clauses.findIndex(shows), clauses.findLastIndex(shows)];
    const words = first < 0 ? sentence : clauses.slice(first, last + 1).join(" ");
    return this.text(words, kept)
      .replace(/[,;:]$/, "")
      .slice(0, MAX_QUOTE_CHARACTERS);
  }
}
