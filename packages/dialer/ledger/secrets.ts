import { isSecret } from "#core";
import type { Keys } from "./keys.ts";
import type { Task } from "./records.ts";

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
