// An agent's folder, its database and its learning. Calls run through the real loop and thinkers, with words as text.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadAgent, openDesk } from "#runtime";
import { emptyDatabase } from "../support/databases.ts";
import { errandCall, speech } from "../support/errand-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

export const COMPANY = "+14155550142";
export const HELLO = "Hello, this is Sam, how can I help you?";
export const DONE = "That has been taken care of. Is there anything else?";
export const REFUSED = "I'm sorry, there is nothing I can do. Goodbye.";
export const CANCEL = { goal: "Cancel my subscription" };

const AGENT = markdown("name: Ada\nnumbers: +1 415 555 0199\ndial: { onBehalfOf: Dana Lee }");
let calls = 0;

/** With `beside`, it is another server on the same database, with a folder of its own unless it is given one. */
export async function openOffice({
  setUp = "SQLite",
  env = {},
  files = {},
  beside = undefined,
  folder = undefined,
} = {}) {
  const database = beside?.database ?? (await emptyDatabase(setUp));
  const agent = await loadAgent(folder ?? folderWith({ "agent.md": AGENT, ...files }));
  const problems = [];
  const opened = await openDesk({
    ...{ agents: [agent], dataDir: database.dataDir, speech, onProblem: (message) => problems.push(message) },
    env: { ...env, DATABASE_URL: database.databaseUrl },
  });
  onTestFinished(opened.close);
  const { learning, store, desk } = opened;
  const learned = join(agent.folder, "knowledge", "learned");

  /** Stores a log as a call that has just ended, later than all before it. */
  async function keep(log, { to = COMPANY, keeper = { serverId: "server" }, ...start } = {}) {
    const callId = `call${++calls}`;
    const startedAt = new Date(Date.UTC(2027, 0, 1) + calls * 60_000).toISOString();
    const writer = store.writer(callId, (error) => problems.push(error.message), keeper);
    const own = { callId, agent: agent.name, to, startedAt, ...start };
    for (const event of log) writer.append(event.type === "call_start" ? { ...event, ...own } : event);
    await writer.flush();
    return callId;
  }

  /** Briefs a call, has the far end say these things in turn, and stores it. */
  async function call({ to = COMPANY, ...task }, script, options = {}) {
    const errand = { onBehalfOf: "Dana Lee", facts: {}, secrets: {}, limits: {}, ...task };
    const advice = await learning.brief({ agent: agent.name, to, ...errand });
    const live = errandCall({ errand: { ...errand, ...advice?.errand }, ...options });
    const replies = [];
    for (const words of script) if (!live.isOver()) replies.push(await live.tell(words));
    live.call.closed();
    await live.until(live.isOver);
    const { log } = live.call;
    return { ...live, log, replies, id: await keep(log, { to }) };
  }

  const paths = () =>
    readdirSync(learned, { recursive: true })
      .filter((name) => name.endsWith(".md"))
      .sort();
  const read = (file) => readFileSync(join(learned, file), "utf8");
  return {
    ...{ ...opened, database, agent, problems, learned, keep, call, paths, read },
    everything: () => paths().map(read).join("\n"),
    edit: (file, change) => writeFileSync(join(learned, file), change(read(file))),
    task: (input) => desk.tasks.create({ agent: agent.name, to: COMPANY, ...input }),
    cards: async () => (await learning.learn())[0].cards,
    card: async () => (await learning.learn())[0].cards[0],
  };
}

export function linesOf({ lines }, section, state = "holds") {
  return lines.filter((line) => line.section === section && line.state === state).map(({ text }) => text);
}
