import { DEFAULT_VOICE, VOICES } from "#voice";
import type { Dice } from "./dice.ts";
import {
  GREETINGS,
  HOLDS,
  LEAD_INS,
  NAMES,
  NOTICES,
  OPENERS,
  PEOPLE,
  REFUSALS,
  REQUESTS,
  TRADES,
  type Wordings,
} from "./trades.ts";

/** An option leads to more options, to the desk that can do the errand, or to a dead end. */
export interface Option {
  wordings: Wordings;
  label: string;
  to: Option[] | "desk" | "wrong desk" | "recording";
}

/** What companies ask for: the name that the owner knows it by, the company's words for it, and its length. */
export const FACTS = {
  "account number": { words: ["the account number"], digits: 6 },
  "zip code": { words: ["the zip code", "the billing zip code", "the postal code"], digits: 5 },
  "card last four digits": { words: ["the last four digits of the card"], digits: 4 },
  "member number": { words: ["the member number", "the membership number"], digits: 5 },
  "date of birth": { words: ["the date of birth"], digits: 0 },
  PIN: { words: ["the PIN", "the passcode"], digits: 4 },
};
export type Fact = keyof typeof FACTS;
/** The owner gives this with every task. The others they give only when asked, and only before the call. */
export const OFFERED: Fact = "account number";

const times = <const Item>(count: number, item: Item) => Array<Item>(count).fill(item);
const STYLES = [...times(5, "key last"), ...times(3, "key first"), "one verb", "spoken"] as const;
const LEVELS = [
  ...times(4, ["product", "department", "task"]),
  ...times(3, ["department", "task"]),
  ...times(2, ["product", "department"]),
  ["department"],
] as const;
/** When a menu takes no notice of keys and words. */
const DEAF = [...times(7, "never"), ...times(2, "greeting"), "always"] as const;
/** `in turn` asks for a second fact only once it has the first. */
const NEEDS = [...times(2, "none"), ...times(4, "one"), "keyed", ...times(2, "together"), "in turn"] as const;
const SOMETIMES = { language: [true, false, false, false], entry: [true, false, false] };
export const CHANGES = ["keys moved", "keys moved", "reordered", "reworded", "new step"] as const;

/** All that is fixed about one company. */
export interface Plan {
  name: string;
  goal: string;
  menu: Option[];
  style: (typeof STYLES)[number];
  deaf: (typeof DEAF)[number];
  voices: string[];
  hasLanguageStep: boolean;
  /** What the menu has keyed in before the queue, and what the representative asks for, question by question. */
  keyed?: { fact: Fact; words: string };
  questions: { facts: Fact[]; things: string; words: string }[];
  words: Record<"greeting" | "leadIn" | "hold" | "opener" | "refusal" | "done", string>;
  change: (typeof CHANGES)[number];
}

export function planOf(dice: Dice): Plan {
  const { kinds, products, departments } = dice.deal(TRADES);
  const product = dice.pick(products);
  const task = dice.pick(departments.flatMap(({ tasks }) => tasks).filter(({ goal }) => goal));
  const levels: readonly string[] = dice.deal(LEVELS);
  const optionOf = (wordings: Wordings, to: Option["to"]): Option => ({ wordings, label: dice.pick(wordings), to });
  const end = (isRight: boolean) => (isRight ? "desk" : dice.pick(["wrong desk", "recording"] as const));
  const departmentsOf = (isRight: boolean) =>
    dice.shuffled(departments).map(({ wordings, tasks }) => {
      const options = dice.shuffled(tasks).map((each) => optionOf(each.wordings, end(isRight && each === task)));
      return optionOf(wordings, levels.includes("task") ? options : end(isRight && tasks.includes(task)));
    });
  const menu = levels.includes("product")
    ? dice.shuffled(products).map((each) => optionOf(each.slice(1), departmentsOf(each === product)))
    : departmentsOf(true);

  const needs = dice.deal(NEEDS);
  const hidden = dice.shuffled(Object.keys(FACTS) as Fact[]).filter((fact) => fact !== OFFERED);
  const [first = OFFERED, second = OFFERED] = hidden.filter((fact) => needs !== "keyed" || FACTS[fact].digits > 0);
  const keyed = needs === "keyed" ? first : dice.deal(SOMETIMES.entry) ? OFFERED : undefined;
  const asked = { none: [], keyed: [], one: [[first]], together: [[first, second]], "in turn": [[first], [second]] }[
    needs
  ];
  const wordsFor = (facts: Fact[]) => facts.map((fact) => dice.pick(FACTS[fact].words)).join(" and ");
  const name = `${dice.deal(NAMES)} ${dice.pick(kinds)}`;
  return {
    name,
    goal: task.goal?.replace("{}", product[0]) ?? "",
    menu,
    style: dice.deal(STYLES),
    deaf: dice.deal(DEAF),
    voices: dice.shuffled(VOICES.filter((voice) => voice !== DEFAULT_VOICE)),
    hasLanguageStep: dice.deal(SOMETIMES.language),
    keyed: keyed && { fact: keyed, words: wordsFor([keyed]) },
    questions: (asked.length > 0 || keyed ? asked : [[OFFERED]]).map((facts) => {
      const things = wordsFor(facts);
      return { facts, things, words: dice.pick(REQUESTS).replace("{}", things) };
    }),
    words: {
      greeting: [dice.pick(GREETINGS).replace("{}", name), ...dice.shuffled(NOTICES).slice(0, dice.below(3))].join(" "),
      leadIn: dice.pick(LEAD_INS),
      hold: dice.pick(HOLDS),
      opener: dice.pick(OPENERS).replace("{}", dice.pick(PEOPLE)),
      refusal: dice.pick(REFUSALS),
      done: task.done ?? "",
    },
    change: dice.deal(CHANGES),
  };
}

const leadsToDesk = ({ to }: Option): boolean => to === "desk" || (Array.isArray(to) && to.some(leadsToDesk));

/** The menus on the right way, from the top. */
function menusOn(menu: Option[]): Option[][] {
  const next = menu.find(leadsToDesk)?.to;
  return [menu, ...(Array.isArray(next) ? menusOn(next) : [])];
}

/** The company after it has changed one of the menus on the way to the desk. */
export function changed(original: Plan, dice: Dice): Plan {
  const plan = structuredClone(original);
  const menu = dice.pick(menusOn(plan.menu));
  const at = menu.findIndex(leadsToDesk);
  if (plan.change === "keys moved") {
    // The first option stays where it can, so that the prompt begins as it did.
    const other = dice.pick([...menu.keys()].filter((index) => index !== at && index > 0));
    [menu[at], menu[other]] = [menu[other] as Option, menu[at] as Option];
  } else if (plan.change === "reordered") {
    menu.push(...menu.splice(0, 1));
    plan.words.greeting = `This is ${plan.name}. Our options are new, so please listen to them all.`;
  } else if (plan.change === "reworded") {
    for (const option of menu) option.label = option.wordings.find((each) => each !== option.label) ?? option.label;
  } else {
    const step = (label: string, to: Option["to"]): Option => ({ wordings: [label], label, to });
    plan.menu = [step("if you are a new customer", "wrong desk"), step("if you are an existing customer", plan.menu)];
  }
  return plan;
}
