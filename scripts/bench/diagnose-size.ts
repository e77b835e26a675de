// Measures `diagnose` on many calls: copies of the clinic's scenarios, of which one in ten asks for something unknown.
// Usage: node dist/scripts/bench/diagnose-size.js [CALLS]. 100,000 calls take 8 GB in the temporary folder.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { realClock } from "#core";
import { diagnose, EmbeddedSpeech, loadAgent, loadScenarios, Store, simulate } from "#runtime";

const CALLS = Number(process.argv[2] ?? 100_000);
const FOLDER = "examples/clinic";
const OPENINGS = ["I need", "I want", "Please get me", "I'm after", "I have to get", "Send me", "I rang for"];
const WISHES = ["a refill", "my test results", "a sick note", "a parking permit", "a copy of my bill", "a referral"];

const dataDir = mkdtempSync(join(tmpdir(), "sealine-size-"));
process.on("exit", () => rmSync(dataDir, { recursive: true }));
const speech = new EmbeddedSpeech();
const store = await Store.open(dataDir);
const unknown = join(dataDir, "unknown.yaml");
writeFileSync(unknown, "exactWords: true\nsteps: [{ say: Zebras. }]");
for (const scenario of await loadScenarios(FOLDER, [unknown, "book", "change-of-mind", "move-and-cancel"]))
  await simulate(FOLDER, scenario, { speech, store, env: {} });

const originals = await store.db.selectFrom("calls").selectAll().execute();
const faulty = originals.filter(({ words }) => words.includes("zebras"));
const healthy = originals.filter((call) => !faulty.includes(call));
await store.db.transaction().execute(async (db) => {
  for (let at = originals.length; at < CALLS; at++) {
    const original = at % 10 === 0 ? faulty[0] : healthy[at % healthy.length];
    if (!original) throw new Error("A scenario left no call.");
    const id = at.toString(16).padStart(12, "0");
    // No two are worded alike, so each must be embedded.
    const wish = `${OPENINGS[at % 7]} ${WISHES[(at / 10) % 6]} by ${at / 10} o'clock`;
    const startedAt = new Date(Date.UTC(2027, 0, 1) + at * 60_000).toISOString();
    await db
      .insertInto("calls")
      .values({ ...original, id, started_at: startedAt })
      .execute();
    await sql`insert into events (call_id, sequence, tool, event)
      select ${id}, sequence, tool, replace(replace(event, ${original.id}, ${id}), 'Zebras', ${wish})
      from events where call_id = ${original.id}`.execute(db);
  }
});
const { events } = await store.db
  .selectFrom("events")
  .select(sql<number>`count(*)`.as("events"))
  .executeTakeFirstOrThrow();

const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
const memoryMB: number[] = [];
const { calls, faultyCalls, causes } = await diagnose(await loadAgent(FOLDER), store, {
  embedder: () => speech.embedder(realClock()),
  onProgress(done, total) {
    if (done % Math.ceil(total / 5) === 0) memoryMB.push(Math.round(process.memoryUsage.rss() / 1e6));
  },
});
const { user, system } = process.cpuUsage(startUsage);
const times = { tookMs: Math.round(performance.now() - startMs), mainProcessCpuMs: Math.round((user + system) / 1000) };
console.log(JSON.stringify({ calls, events, faultyCalls, causes, ...times, memoryMB }));
await Promise.all([store.close(), speech.close()]);
