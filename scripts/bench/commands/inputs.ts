import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkList, loadAgent, openDesk } from "#runtime";
import { seedCalls, seedLongCall, seedManyCalls } from "../seeded-calls.ts";

export const SIZES = {
  small: { skills: 2, passages: 5, calls: 10, callMinutes: 1, tasks: 3, rows: 10, cards: 3, sentences: 1 },
  large: {
    skills: 300,
    passages: 1000,
    calls: 100_000,
    callMinutes: 60,
    tasks: 3000,
    rows: 100_000,
    cards: 2000,
    sentences: 20,
  },
};

const VERBS = "renew cancel move check pay order return report book change".split(" ");
const KINDS = "garden parking library gym dental travel".split(" ");
const THINGS = "permit plan card visit parcel".split(" ");

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));
const wishOf = (at: number) =>
  `${VERBS[at % 10]} my ${KINDS[Math.floor(at / 10) % 6]} ${THINGS[Math.floor(at / 60) % 5]}`;
export const numberOf = (area: number, index: number) => `+1${area}${2_000_000 + index}`;

function filesOf({ skills, passages, rows, cards }: typeof SIZES.small): [name: string, text: string][] {
  const tool = (at: number) =>
    `tool${at}: { description: "${wishOf(at)}", parameters: z.object({ day: z.string() }), run: () => "ok" },`;
  const skill = (at: number) => `---
name: skill${at}
description: The caller would ${wishOf(at)}
examples: [${wishOf(at)}, I would like to ${wishOf(at)}]
steps: [{ ask: On which day?, slot: day, type: date }, { run: tool${at}, with: { day: "{{day}}" } }, { say: That is done. }]
---\n`;
  const card = (at: number) =>
    `# ${wishOf(at)}\n## They ask for\n- account number\n- zip code\n## Notes\n- They close at ${at % 12} on Fridays.\n`;
  const row = (at: number) => `${numberOf(212, at)},Person ${at},March ${1 + (at % 31)} at 10:30,yes\n`;
  return [
    ["agent/agent.md", "---\nname: Clinic\nnumbers: +12025550100\n---\n"],
    ["agent/tools.ts", `import { z } from "zod";\nexport default {\n${times(skills, tool).join("\n")}\n};\n`],
    ["agent/scenarios/a.yaml", `steps: [{ say: I would like to ${wishOf(0)}. }, { say: Friday. }]`],
    ["agent/knowledge/a.md", times(passages, (at) => `## Form ${at}\nTo ${wishOf(at)}, go to desk ${at}.\n`).join("")],
    ["list.csv", `Phone,Name,Appointment,Consent\n${times(rows, row).join("")}`],
    ["never.csv", times(rows, (at) => numberOf(312, at)).join("\n")],
    ...times(skills, (at): [string, string] => [`agent/skills/skill${at}/SKILL.md`, skill(at)]),
    ...times(cards, (at): [string, string] => [
      `agent/knowledge/learned/${numberOf(415, at >> 1)}/card${at}.md`,
      card(at),
    ]),
  ];
}

export type Inputs = Awaited<ReturnType<typeof makeInputs>>;

/** An agent with as many tools as skills, lists, and a database with calls, tasks, a campaign and cards. */
export async function makeInputs(folder: string, size: typeof SIZES.small) {
  for (const [name, text] of filesOf(size)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const [agent, dataDir] = [await loadAgent(join(folder, "agent")), join(folder, ".sealine")];
  const { store, desk, learning, close } = await openDesk({ agents: [agent], dataDir, env: {} });
  await (size === SIZES.large ? seedManyCalls(store) : seedCalls(store, size.calls));
  const callId = await seedLongCall(store, size.callMinutes);
  const errand = { agent: agent.name, goal: "Ask for the opening hours" };
  let taskId = "";
  for (let at = 0; at < size.tasks; at++) taskId = (await desk.tasks.create({ ...errand, to: numberOf(617, at) })).id;
  const { rows } = await checkList(agent, Buffer.from(times(size.rows, (at) => numberOf(213, at)).join("\n")));
  const campaignId = (await desk.campaigns.create({ ...errand, consent: "Given" }, rows)).id;
  const cardId = (await learning.learn())[0]?.cards[0]?.id ?? "";
  await close();
  const text = times(
    size.sentences,
    (at) => `You can ${wishOf(7 * at)} on March ${1 + (at % 28)} for $${at + 12}.`,
  ).join(" ");
  return { folder, dataDir, agent: agent.folder, callId, taskId, campaignId, cardId, text, size };
}
