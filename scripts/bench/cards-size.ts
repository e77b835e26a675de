// What learning costs when one card rests on very many calls, in processor time, on SQLite.
// Usage: node dist/scripts/bench/cards-size.js [CALLS]
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CallEvent, Errand } from "#core";
import { loadAgent, openDesk } from "#runtime";

const CALLS = Number(process.argv[2] ?? 100_000);
const ROUNDS = 20;
const ROWS_PER_INSERT = 500;
const TASK = { agent: "Ada", to: "+14155550142", goal: "Lower my bill" };
const ERRAND: Errand = {
  ...{ goal: TASK.goal, onBehalfOf: "Dana Lee", facts: { "account number": "44718203" }, secrets: {}, limits: {} },
  ...{ notes: { todo: [], references: {}, fields: {} }, earlierCalls: [], maxCalls: 3 },
};
const SAID = [
  "Thank you for calling Contoso. This is Sam, how can I help you?",
  "Can I have the account number, please?",
  "Thank you, Dana. Let me look at what we have for you.",
  "Students get a discount. I can offer $75 a month.",
  "That has been applied. Your confirmation number is 5 8 2 6 4. Is there anything else?",
];

const dataDir = await mkdtemp(join(tmpdir(), "sealine-cards-"));
await writeFile(join(dataDir, "agent.md"), "---\nname: Ada\nnumbers: +1 415 555 0199\n---\n");
const agents = [await loadAgent(dataDir)];
const { store, desk, learning, eraser, close } = await openDesk({ agents, dataDir, env: {}, onProblem: console.error });
const { db } = store;
let made = 0;

async function keepCall(): Promise<string> {
  const callId = `call-${++made}`;
  const info = { callId, carrierId: callId, agent: "Ada", from: "+14155550199", to: TASK.to, vars: {}, vocabulary: [] };
  const log: CallEvent[] = [
    { type: "call_start", ...info, startedAt: new Date().toISOString(), timezone: "UTC", errand: ERRAND, atMs: 0 },
    { type: "answered", by: "person", atMs: 0 },
    ...SAID.map((text, index): CallEvent => ({ type: "speak_end", text, atMs: 9000 * (index + 1) })),
    { type: "verdict", status: "done", summary: "", atMs: 50_000 },
    { type: "call_end", outcome: "completed", atMs: 50_000 },
  ];
  const writer = store.writer(callId, console.error, { serverId: "bench" });
  for (const event of log) writer.append(event);
  await writer.flush();
  return callId;
}

/** Earlier calls are copies of the first one's rows, with other prices. One in ten has failed. */
async function addCopies(count: number): Promise<void> {
  const call = await db.selectFrom("calls").selectAll().executeTakeFirstOrThrow();
  const row = await db.selectFrom("lessons").selectAll().executeTakeFirstOrThrow();
  const lesson = JSON.parse(row.lesson);
  const { revision } = await db.selectFrom("learning").selectAll().executeTakeFirstOrThrow();
  for (let first = 0; first < count; first += ROWS_PER_INSERT) {
    const indexes = Array.from({ length: Math.min(ROWS_PER_INSERT, count - first) }, (_, index) => first + index);
    const lessons = indexes.map((index) => {
      const price = { ...lesson.call.price, value: 50 + (index % 5000) / 100 };
      const copy = {
        ...lesson,
        callId: `copy-${index}`,
        call: { ...lesson.call, price, status: index % 10 ? "done" : "failed" },
      };
      return { ...row, revision: revision + index + 1, call_id: copy.callId, lesson: JSON.stringify(copy) };
    });
    await db
      .insertInto("calls")
      .values(lessons.map(({ call_id }) => ({ ...call, id: call_id })))
      .execute();
    await db.insertInto("lessons").values(lessons).execute();
  }
  await db
    .updateTable("learning")
    .set({ revision: revision + count })
    .execute();
  await db.updateTable("cards").set({ behind: 1 }).execute();
}

async function cpuMsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 100) / 10;
}

async function measure(): Promise<void> {
  const rounds: Record<"learn" | "brief", number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await keepCall();
    rounds.push({ learn: await cpuMsOf(() => learning.learn()), brief: await cpuMsOf(() => desk.tasks.brief(TASK)) });
  }
  const medianOf = (job: "learn" | "brief") => rounds.map((each) => each[job]).sort((a, b) => a - b)[ROUNDS / 2];
  const doomed = await keepCall();
  await learning.learn();
  const recountMs = await cpuMsOf(() => eraser.forgetCall(doomed));
  const { calls, successRate } = (await learning.cards())[0]?.statistics ?? {};
  console.log(
    JSON.stringify({ calls, successRate, learnMs: medianOf("learn"), briefMs: medianOf("brief"), recountMs }),
  );
}

try {
  await measure();
  await addCopies(CALLS - 2 * ROUNDS);
  await measure();
} finally {
  await close();
  await rm(dataDir, { recursive: true });
}
