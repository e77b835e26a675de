import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { type CallEvent, mentions } from "#core";
import { type EmbeddedSpeech, followCall, loadAgent, Phone, placeCall, type Question, resumeCall } from "#runtime";
import { type Customer, companyOf, customerOf, NUMBER } from "./company.ts";
import { Dice } from "./dice.ts";
import { OFFERED, type Plan } from "./plans.ts";

export interface Result {
  success: boolean;
  status: string;
  /** Null if no call was placed. */
  menuSeconds: number | null;
  summary: string;
}

export interface Series {
  folder: string;
  speech: EmbeddedSpeech;
  learns: boolean;
  /** The same seed gives the same customers. */
  seed: number;
  /** The company as it is at each call. */
  plans: readonly Plan[];
  onResult(result: Result, call: number): void;
}

/** From the answer until the first sound after the menus, or until the end of a call that never left them. */
function menuSecondsOf(log: readonly CallEvent[]): number {
  const after = log.slice(log.findLastIndex(({ type }) => type === "choice") + 1);
  const isThrough = after.some((event) => event.type === "answered" && event.by !== "menu");
  const answered = after.findIndex(({ type }) => type === "pressed" || type === "utterance_end");
  const sound = after.slice(answered + 1).find(({ type }) => type === "speak_start" || type === "music");
  return (((isThrough && sound) || log.at(-1))?.atMs ?? 0) / 1000;
}

/** The owner is there when the task is given, and gone once the phone rings. */
function answerOf({ facts }: Customer, { id, fact }: Question): string | undefined {
  if (!id.startsWith("before-")) return undefined;
  return Object.entries(facts).find(([name]) => mentions(fact, name) || mentions(name, fact))?.[1];
}

/** Gives one agent the same errand several times, as `sealine call --simulate` does. */
export async function callSeries({ folder, speech, learns, seed, plans, onResult }: Series): Promise<Result[]> {
  const dice = new Dice(seed);
  await mkdir(join(folder, "companies"), { recursive: true });
  const settings = { name: "Assistant", learn: learns, dial: { countries: "US", hours: "00:00-24:00" } };
  await writeFile(join(folder, "agent.md"), `---\n${stringify(settings)}---\n`);
  const agent = await loadAgent(folder);
  const phone = await Phone.open(agent, { simulate: true, speech, dataDir: join(folder, "data"), env: {} });
  const results: Result[] = [];
  try {
    for (const plan of plans) {
      const customer = customerOf(dice);
      const company = stringify(companyOf(plan, customer, dice), { aliasDuplicateObjects: false });
      await writeFile(join(folder, "companies", "company.yaml"), company);
      const task = {
        to: NUMBER,
        goal: plan.goal,
        onBehalfOf: customer.name,
        facts: { [OFFERED]: customer.facts[OFFERED] },
      };
      const ask = async (question: Question) => answerOf(customer, question);
      const placed = await placeCall(phone, { ...task, maxCalls: 1 }, { ask });
      // An owner who is asked for something that they do not have lets the call go ahead without it.
      const isHeld = placed.calls.length === 0;
      const { status, summary, calls } = isHeld
        ? await followCall(phone, (await resumeCall(phone, placed.id)).id)
        : placed;
      const callId = calls[0]?.callId;
      const log = callId ? await phone.store.log(callId) : undefined;
      // Only the right desk, once it has all its answers, asks this.
      const wasServed = log?.some((event) => event.type === "turn" && /anything else/i.test(event.text)) ?? false;
      const result = {
        success: status === "done" && wasServed,
        status,
        menuSeconds: log ? menuSecondsOf(log) : null,
        summary,
      };
      onResult(result, results.push(result));
      // A request for a PIN is not passed on to the owner until they have approved it.
      await phone.learning.learn();
      for (const { id, cardId, section } of await phone.learning.approvals())
        if (section === "asks") await phone.learning.correct(cardId, { approve: [id] });
    }
    return results;
  } finally {
    await phone.close();
  }
}
