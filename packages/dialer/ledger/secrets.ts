import { isSecret } from "#core";
import type { Keys } from "./keys.ts";
import type { Task } from "./records.ts";

/** A shorter one turns up in a sentence by chance. */
const MIN_SECRET_LENGTH = 4;

type Texts = Record<string, string>;

export interface Facts {
  facts: Texts;
  secrets: Texts;
}

/** A PIN or a card number is a secret even when nobody has marked it as one. */
export function sortFacts({ facts, secrets }: Facts): Facts {
  const entries = Object.entries(facts);
  const hidden = entries.filter(([name, value]) => Object.hasOwn(secrets, name) || isSecret(name, value));
  return {
    facts: Object.fromEntries(entries.filter((entry) => !hidden.includes(entry))),
    secrets: { ...Object.fromEntries(hidden), ...secrets },
  };
}

/** Whether a sentence spells out one of the secrets, a card number, or digits that it calls a PIN or the like. */
export function spellsSecret(text: string, secrets: Texts): boolean {
  const wordsIn = (phrase: string) =>
    ` ${phrase
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join(" ")} `;
  if (
    Object.values(secrets).some((value) => value.length >= MIN_SECRET_LENGTH && wordsIn(text).includes(wordsIn(value)))
  )
    return true;
  return [...text.matchAll(/\d(?:[ -]?\d){2,}/g)].some(({ 0: digits, index }) => {
    const before = wordsIn(text.slice(Math.max(0, index - 50), index))
      .trim()
      .split(" ");
    const [previous = "", last = ""] = ["", ...before.filter((word) => word !== "is")].slice(-2);
    const isJustNamed = isSecret(`${previous} ${last}`, "") && (last === "number" || !isSecret(previous, ""));
    return isJustNamed || isSecret("", digits);
  });
}

export function sealAll(keys: Keys, secrets: Texts, recipient: string): Texts {
  return Object.fromEntries(Object.entries(secrets).map(([name, value]) => [name, keys.seal(value, recipient)]));
}

/** Those that these keys can open. */
export function openAll(keys: Keys, sealed: Task["secrets"]): Texts {
  const opened = Object.entries(sealed).map(([name, box]) => [name, box && keys.open(box)]);
  return Object.fromEntries(opened.filter(([, value]) => value));
}

/** The change that adds facts to a task. A name that was a secret stays one. */
export function withFacts(task: Task, given: Facts, keys: Keys, recipient: string): Partial<Task> {
  const resupplied = Object.entries(given.facts).filter(([name]) => Object.hasOwn(task.secrets, name));
  const { facts, secrets } = sortFacts({ ...given, secrets: { ...Object.fromEntries(resupplied), ...given.secrets } });
  return {
    progress: { ...task.progress, facts: { ...task.progress.facts, ...facts } },
    ...(Object.keys(secrets).length > 0 && {
      secrets: { ...task.secrets, ...sealAll(keys, secrets, recipient) },
      publicKey: recipient,
    }),
  };
}
