import { ANY_DAY, findValues, plainWords } from "#language";

/** Each group's wordings name the same thing. The first group that fits takes the words. */
const SYNONYMS: readonly (readonly [string, RegExp])[] = [
  ["pin", /\b(?:pins?|p i n|pass ?code|security code|access code)\b/g],
  ["password", /\b(?:pass ?word|pass ?phrase)\b/g],
  ["ssn", /\b(?:ssn|social(?: security)?(?: number)?)\b/g],
  ["birth", /\b(?:date of birth|birth ?(?:day|date)|dob|born)\b/g],
  ["zip", /\b(?:zip(?: ?code)?|post(?:al)? ?code)\b/g],
  ["email", /\be ?mail(?: address)?\b/g],
  ["phone", /\b(?:(?:tele)?phone|mobile|cell|call ?back|contact)(?: phone)? number\b|\btelephone\b/g],
  ["booking reference", /\b(?:record locator|(?:booking|reservation) (?:number|code|id))\b/g],
  ["account number", /\bcustomer (?:number|id)\b/g],
  ["last name", /\b(?:surname|family name)\b/g],
  ["number", /\b(?:no|num)$|\bid\b/g],
  ["name", /\b(?:first and last|full) name\b|\b(?:account ?holder|customer)(?:'s)?(?: name)?$/g],
];
const FILLER = new Set("a an the of on for to your their my his her s is and".split(" "));

/** A name as it is said: `accountNumber` and `account_number` are "account number". */
export function spokenName(name: string): string {
  return plainWords(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));
}

/** The words that carry a text's meaning, with one word for each thing that has several names. */
export function keywordsOf(text: string): string[] {
  const words = SYNONYMS.reduce((rest, [word, pattern]) => rest.replace(pattern, word), spokenName(text));
  return words
    .split(/[ ']/)
    .filter((word) => word && !FILLER.has(word))
    .map((word) => word.replace(/(?<=\w\w[^s])s$|(?<=\w{5})ship$/, ""));
}

/** Whether the text has the words of a name. A word that only says whose or which it is may be left out. */
export function mentions(text: string, name: string): boolean {
  const said = keywordsOf(text);
  const wanted = keywordsOf(name);
  const heads = wanted.filter(
    (word) => word === "address" || (word !== "number" && SYNONYMS.some(([head]) => head === word)),
  );
  const needed = heads.length > 0 && !heads.includes("name") ? heads : wanted;
  return needed.length > 0 && needed.every((word) => said.includes(word));
}

/** A fact's value as a date, if it is one. */
export function dateOf(value: string): string | undefined {
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return value;
  const [found] = /[a-z/]/i.test(value)
    ? findValues(value, { kind: "date", past: true }, { today: ANY_DAY, asked: true })
    : [];
  return found && found.end - found.start >= value.length - 1 ? String(found.value) : undefined;
}

/** A fact as it is keyed in, if it can be. A date is month, day and year. */
export function keysOf(value: string): string | undefined {
  const [year, month, day] = dateOf(value)?.split("-") ?? [];
  if (year) return `${month}${day}${year}`;
  return /^[\d\s().+-]+$/.test(value) ? value.replace(/^\+1/, "").replace(/\D/g, "") : undefined;
}
