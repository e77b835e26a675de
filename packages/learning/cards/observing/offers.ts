import { type Errand, type ErrandReport, keywordsOf, kindOf, spokenName, sumsIn } from "#core";
import { plainWords } from "#language";
import { isEveryday } from "../everyday-words.ts";
import type { Lesson, Observation } from "../lesson.ts";
import { offerText } from "../lines.ts";
import type { Discretion } from "./discretion.ts";
import type { Remark } from "./remarks.ts";

const DISCOUNT = /\b(?:discounts?|promo(?:tion)?s?|(?:special|reduced) (?:rate|price)s?)\b/;
const QUALIFIES = /\b(?:qualif(?:y|ies)|eligible|entitled)\b/;
const DENIES = /\b(?:no|not|never|cannot|except|excludes?)\b|n't\b/;
const LEAD_IN = /^(?:(?:no problem|no worries|no|yes|sorry|unfortunately|well|okay|sure)[,.!] ?)+/i;
const GRANTS = /\b(?:applied|added|you (?:do |can |will )?(?:get|have)|(?:i|we) can (?:give|offer|apply|add))\b/;
const ABOUT_THEM = /\b(?:you|your|client|they|he|she)\b/;
const PEOPLE = /^(?:military|personnel|staff|people|police|clergy|children|elderly|disabled|unemployed|retired)$/;
const NOT_PEOPLE =
  /^(?:was|has|does|this|his|its|yes|always|applies|offers|covers|includes|goes|gets|qualifies|promos|promotions|\w+'s|\w+(?:ss|us))$/;
const NAMES_GROUP = /\b(?:occupation|profession|job|group|(?:customer|military|employment) (?:type|status)|status)$/;
const OWN_GROUP =
  /\b(?:i'm|i am|we're|we are|as) an? ((?:[a-z]+ ){0,2}?[a-z]+)(?= (?:and|at|so|who|with|in|for|i|please)\b|[,.;!?]|$)/g;
/** What a customer owes or gets back is theirs, and no price. */
const THEIR_MONEY = /\b(?:owe[sd]?|due|balance|outstanding|arrears|paid|charged|refund)\b/;

/** What the task says that the customer is, such as "a pensioner". */
export function groupsOf({ goal, facts }: Pick<Errand, "goal" | "facts">): string[] {
  const stated = [...goal.toLowerCase().replaceAll("’", "'").matchAll(OWN_GROUP)].map(([, group = ""]) => group);
  const listed = Object.entries(facts).flatMap(([name, value]) => {
    if (/^(?:yes|true)$/i.test(value)) return spokenName(name).replace(/^is (?:an? )?/, "");
    return NAMES_GROUP.test(spokenName(name)) && !DENIES.test(plainWords(value)) ? value : [];
  });
  return [...stated, ...listed].flatMap((group) => keywordsOf(group).at(-1) ?? []).filter((word) => !isEveryday(word));
}

/** The kinds of people that a clause names: plurals, and "a" someone. What is "your" something is none. */
function groupsIn(words: string, own: readonly string[]): string[] {
  const all = words.split(" ");
  return all.flatMap((word, at) => {
    const [keyword = ""] = keywordsOf(word);
    const before = all.slice(Math.max(0, at - 2), at).join(" ");
    const isPlural = word.endsWith("s") && !NOT_PEOPLE.test(word) && !/\b(?:your|their|the|on|of|\d+)$/.test(before);
    const isOne = /^(?:as|for|to) an?$/.test(before) && (before.startsWith("as") || at === all.length - 1);
    const isGroup = own.includes(keyword) || PEOPLE.test(word) || isPlural || isOne;
    return isGroup && /^[a-z]{3,}$/.test(keyword) && !isEveryday(keyword) ? keyword : [];
  });
}

/** Who gets a discount and who does not. Of two statements about one group, the later counts. */
export function offersIn(remarks: readonly Remark[], errand: Errand, discretion: Discretion): Observation[] {
  const own = groupsOf(errand);
  const found = new Map<string, Observation>();
  let told: string[] = [];
  for (const { text: sentence, atMs, party, asked } of remarks) {
    told = [...told, ...own.filter((group) => !told.includes(group) && keywordsOf(asked).includes(group))];
    const whole = plainWords(sentence);
    const isAbout =
      DISCOUNT.test(whole) || (QUALIFIES.test(whole) && DISCOUNT.test(plainWords(`${errand.goal} ${asked}`)));
    if (party !== "person" || !isAbout || sentence.endsWith("?") || /\b(?:if|whether|check|may|might)\b/.test(whole))
      continue;
    for (const clause of sentence
      .replace(LEAD_IN, "")
      .split(/ but |; | (?=except )|,? (?=(?:and )?not (?:for|to) )|, (?=not |so |only )/)) {
      const words = plainWords(clause);
      const isGiven = !DENIES.test(words);
      const named = groupsIn(words, own).filter((group) => own.includes(group) || !discretion.isPersonal(group));
      const isVerdict =
        ABOUT_THEM.test(words) && (QUALIFIES.test(words) || (DISCOUNT.test(words) && (!isGiven || GRANTS.test(words))));
      // With two things told of the customer, there is no knowing which a plain yes was for.
      const groups = named.length === 0 && isVerdict && (told.length === 1 || !isGiven) ? told : named;
      const leftOut =
        isGiven && named.length > 0 && /\bonly\b/.test(words) && !told.some((group) => named.includes(group))
          ? told
          : [];
      for (const group of [...groups, ...leftOut]) {
        const quote = discretion.quote(sentence, (part) => clause.includes(part.replace(/^but |[,;:]$/g, "")), named);
        found.set(group, { section: "offers", text: offerText(group, isGiven && groups.includes(group)), atMs, quote });
      }
    }
  }
  return [...found.values()];
}

/** One price for the call, so that no call can outvote the others: the one that was accepted, or else the last. */
export function priceIn(
  remarks: readonly Remark[],
  { notes }: ErrandReport,
  discretion: Discretion,
): NonNullable<Lesson["call"]>["price"] {
  const pricesIn = (text: string, asked: string) =>
    sumsIn(
      text,
      /\b(?:how much|price|cost)\b[^.?]*\?$/i.test(asked) && /^(?:it|that)(?:'s| is| would be| will be) /i.test(text),
    )
      .filter(({ kind, value, unit }) => kind === "price" && value > 0 && !unit)
      .map(({ value }) => value);
  const quoted = remarks
    .filter(({ party, text }) => party === "person" && !THEIR_MONEY.test(plainWords(text)))
    .flatMap((remark) => pricesIn(remark.text, remark.asked).map((value) => ({ ...remark, value })));
  const [, accepted] = Object.entries(notes.accepted ?? {}).find(([name]) => kindOf(name) === "price") ?? [];
  const price = quoted.findLast(({ value }) => value === accepted) ?? quoted.at(-1);
  if (!price) return undefined;
  const { value, atMs, text, asked } = price;
  return { value, atMs, quote: discretion.quote(text, (clause) => pricesIn(clause, asked).includes(value)) };
}
