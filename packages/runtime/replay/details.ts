import { comparableWords, findValues, plainWords, type Value } from "#language";

/** Words that name the same end of a move, whoever named the argument. */
const SYNONYMS: Record<string, string> = {
  source: "from",
  origin: "from",
  destination: "to",
  dest: "to",
  target: "to",
  into: "to",
  date: "day",
  telephone: "phone",
  sum: "amount",
};

/** The words of a name such as `fromAccount`, `order_checks` or "home address". */
export function nameWords(name: string): string[] {
  const words = plainWords(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")).split(" ");
  return words
    .filter(Boolean)
    .map((word) => (Object.hasOwn(SYNONYMS, word) && SYNONYMS[word]) || word.replace(/(?<=..[^s])s$/, ""));
}

const IS_DIGITS = /^[\d\s()+-]+$/;

/** Whether an argument holds a detail, however either is written. `today` settles what day a weekday means. */
export function isSameValue(actual: unknown, wanted: Value, today: string): boolean {
  if (typeof actual !== "string" && typeof actual !== "number" && typeof actual !== "boolean") return false;
  const [is, should] = [String(actual), String(wanted)];
  if (is === should) return true;
  const readsAs = (kind: "date" | "time" | "money") => {
    const found = findValues(should, { kind }, { today, asked: true });
    return found.length === 1 ? found[0]?.value : undefined;
  };
  if (/^\d{4}-\d\d-\d\d$/.test(is)) return readsAs("date") === is;
  if (/^\d\d:\d\d(?::00)?$/.test(is)) return readsAs("time") === is.slice(0, 5);
  if (typeof actual === "number") return /^\W?[\d,]*\.?\d+(?: \w+)?$/.test(should) && readsAs("money") === actual;
  if (typeof wanted === "number") return Number(is.replace(/^\$|,/g, "") || Number.NaN) === wanted;
  if (IS_DIGITS.test(is) && IS_DIGITS.test(should)) return is.replace(/\D/g, "") === should.replace(/\D/g, "");
  return plainWords(is) === plainWords(should) || `${comparableWords(is)}` === `${comparableWords(should)}`;
}

export type Details = Record<string, Value>;

/**
 * Pairs each argument with a detail of its own. One that shares a word with some details' names must hold one of
 * those. Any other must hold one of the details that are left, so a detail goes `unchecked` only if no argument is.
 */
export function checkDetails(
  details: Details,
  args: Record<string, unknown>,
  today: string,
): { problems: string[]; unchecked: string[] } {
  const left = new Map(Object.entries(details));
  const overlap = (argument: string, detail: string) =>
    nameWords(argument).filter((word) => nameWords(detail).includes(word)).length;
  const namesakesOf = (argument: string) => {
    const best = Math.max(1, ...Object.keys(details).map((detail) => overlap(argument, detail)));
    return Object.keys(details).filter((detail) => overlap(argument, detail) === best);
  };
  const entries = Object.entries(args).map(([name, value]) => ({ name, value, namesakes: namesakesOf(name) }));
  const named = entries.filter(({ namesakes }) => namesakes.length > 0);
  const others = entries.filter(({ namesakes, value }) => namesakes.length === 0 && value !== undefined);
  const problems: string[] = [];
  for (const { name, value, namesakes } of [
    ...named.sort((a, b) => a.namesakes.length - b.namesakes.length),
    ...others,
  ]) {
    const candidates = [...left].filter(([detail]) => namesakes.length === 0 || namesakes.includes(detail));
    const match = candidates.find(([, wanted]) => isSameValue(value, wanted, today));
    const taken = match ?? (candidates.length === 1 ? candidates[0] : undefined);
    if (taken) left.delete(taken[0]);
    if (match || candidates.length === 0) continue;
    const wanted = candidates.map(([, each]) => JSON.stringify(each)).join(" or ");
    problems.push(`${name} was ${JSON.stringify(value) ?? "left out"}, not ${wanted}`);
  }
  return { problems, unchecked: problems.length > 0 ? [] : [...left.keys()] };
}
