import type { z } from "zod";
import { sayValue } from "#language";
import type { companySchema } from "#simulator";
import type { Dice } from "./dice.ts";
import { FACTS, type Fact, type Option, type Plan } from "./plans.ts";
import { OWNERS } from "./trades.ts";

export const NUMBER = "+14155550142";
const KEYS = "one two three four five six".split(" ");
const HOLD_MS = 4000;

type Scenes = z.input<typeof companySchema>["scenes"];

/** Each call is for another customer, so that no digits can be remembered. */
export interface Customer {
  name: string;
  facts: Record<Fact, string>;
}

export function customerOf(dice: Dice): Customer {
  const born = `19${60 + dice.below(40)}-0${1 + dice.below(9)}-${10 + dice.below(18)}`;
  const facts = Object.entries(FACTS).map(([fact, { digits }]) => [fact, dice.digits(digits) || born]);
  return { name: dice.pick(OWNERS), facts: Object.fromEntries(facts) };
}

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
const spokenOf = (label: string) =>
  label.replace(/^(?:for|to|if you (?:are|have)?) ?(?:an? )?/, "").replace(/,| or /g, " ");

function promptOf({ style }: Plan, labels: string[]): string {
  if (style === "spoken")
    return `You can say ${labels.slice(0, -1).map(spokenOf).join(", ")}, or ${spokenOf(labels.at(-1) ?? "")}.`;
  if (style === "one verb") return `Please press ${labels.map((label, at) => `${KEYS[at]} ${label}`).join(", ")}.`;
  const sentenceOf = (label: string, at: number) =>
    style === "key last" ? `${capital(label)}, press ${KEYS[at]}.` : `Press ${KEYS[at]} ${label}.`;
  return labels.map(sentenceOf).join(" ");
}

/** A menu's scene, and those of the menus under it. */
function scenesOf(plan: Plan, name: string, options: Option[], above?: string): Scenes {
  const isSpoken = plan.style === "spoken";
  const scenes: Scenes = {};
  const branches: Record<string, string> = {};
  const menu = [
    promptOf(
      plan,
      options.map(({ label }) => label),
    ),
  ];
  const back = isSpoken ? "Or say go back." : "To return to the previous menu, press star.";
  const listen = (given: Record<string, string>) => ({
    [isSpoken ? "words" : "keys"]: given,
    interruptible: plan.deaf !== "always",
  });
  const backKey = isSpoken ? "go back" : "*";
  for (const [at, { label, to }] of options.entries()) {
    const own = `${name}.${at + 1}`;
    branches[isSpoken ? spokenOf(label) : at + 1] =
      to === "desk" ? (plan.keyed ? "entry" : "queue") : to === "wrong desk" ? "wrong queue" : own;
    if (Array.isArray(to)) Object.assign(scenes, scenesOf(plan, own, to, name));
    if (to === "recording")
      scenes[own] = { menu: ["That service has moved to our mobile app.", back], ...listen({ [backKey]: name }) };
  }
  const own = above
    ? { menu: [plan.words.leadIn, ...menu, back].filter(Boolean), ...listen({ ...branches, [backKey]: above }) }
    : { menu, ...listen(branches) };
  return { [name]: own, ...scenes };
}

/** The company's file, for one call by this customer. */
export function companyOf(plan: Plan, { facts }: Customer, dice: Dice): z.input<typeof companySchema> {
  const { words, keyed, voices, deaf } = plan;
  const interruptible = deaf !== "always";
  const menus = scenesOf(plan, "main", plan.menu);
  const first = plan.hasLanguageStep
    ? { menu: ["To continue in English, press one. For Spanish, press two."], keys: { 1: "main" }, interruptible }
    : menus.main;
  // The same recording then meets the recogniser's windows differently in each call.
  const greeting = [{ pauseMs: dice.below(400) }, words.greeting];
  const proofOf = (fact: Fact) =>
    FACTS[fact].digits ? facts[fact] : (sayValue(facts[fact], "date", { past: true }).match(/[A-Z]\w+/)?.[0] ?? "");
  const restAfter = (at: number) => {
    const next = plan.questions[at + 1];
    return next ? `You will also need ${next.things}.` : "Nothing more, only that.";
  };
  const queue = (next: string) => ({ hold: [words.hold], forMs: HOLD_MS, next });
  const voice = voices[1] as never;
  return {
    number: NUMBER,
    voice: voices[0] as never,
    scenes: {
      start:
        deaf === "greeting" ? { ...first, intro: greeting } : { ...first, menu: [...greeting, first?.menu].flat() },
      ...menus,
      ...(keyed && {
        entry: {
          menu: `Please enter ${keyed.words.replace("the", "your")}, followed by the pound key.`.replace(
            "your last four digits of the",
            "the last four digits of your",
          ),
          keys: { [`${facts[keyed.fact]}#`]: "queue" },
          interruptible,
        },
      }),
      queue: queue("desk"),
      desk: {
        voice,
        person: [
          { ask: words.opener },
          ...plan.questions.map((question, at) => ({
            ask: question.words,
            needs: question.facts.map(proofOf),
            words: { "what else": `after ${at}` },
          })),
          { ask: `Thank you. ${words.done} Is there anything else?`, words: { "to be sure": "assurance" } },
        ],
      },
      ...Object.fromEntries(
        plan.questions.map((_, at) => [`after ${at}`, { voice, person: [{ ask: restAfter(at) }] }]),
      ),
      assurance: { voice, person: [{ ask: "Yes, that is all done." }] },
      "wrong queue": queue("wrong desk"),
      "wrong desk": { voice, person: [{ ask: words.opener }, { ask: words.refusal }] },
    },
  };
}
