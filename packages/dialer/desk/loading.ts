import { setImmediate as breathe } from "node:timers/promises";
import { type Db, newId, type Tables } from "#store";
import { type CampaignInput, type CampaignRow, campaignInput } from "../inputs.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { sealAll, sortFacts, spellsSecret } from "../ledger/secrets.ts";
import { DeskError } from "../ports.ts";
import {
  briefOf,
  checkKey,
  checkNumber,
  checkSame,
  fingerprintOf,
  invalid,
  parsed,
  policyOf,
  zoneOf,
} from "./checks.ts";

/** SQLite blocks the event loop and every other writer, so a list is stored in pieces of a few milliseconds. */
const ROWS_PER_STATEMENT = 250;
const ABANDONED_AFTER_MS = 10 * 60_000;
/** As a campaign's `active_ms`, it means that its rows are being deleted. */
const DISCARDED = 0;

type Rows = AsyncIterable<CampaignRow> | Iterable<CampaignRow>;
type StoredRow = Pick<Tables["tasks"], "line" | "to_number" | "brief" | "secrets">;

async function discard(db: Db, id: string): Promise<void> {
  const loading = db.updateTable("campaigns").where("id", "=", id).where("status", "=", "loading");
  if (!(await loading.set({ active_ms: DISCARDED }).returning("id").executeTakeFirst())) return;
  const some = db.selectFrom("tasks").select("id").where("campaign_id", "=", id).limit(ROWS_PER_STATEMENT);
  while ((await db.deleteFrom("tasks").where("id", "in", some).executeTakeFirst()).numDeletedRows > 0) await breathe();
  await db.deleteFrom("campaigns").where("id", "=", id).execute();
}

/** Deletes what is left of lists whose process died while it loaded them. */
export async function discardAbandoned(db: Db, nowMs: number): Promise<void> {
  const loading = db.selectFrom("campaigns").select("id").where("status", "=", "loading");
  for (const { id } of await loading.where("active_ms", "<", nowMs - ABANDONED_AFTER_MS).execute())
    await discard(db, id);
}

async function* checked(
  { keys }: Ledger,
  rows: Rows,
  shared: { consent?: string; secrets: Record<string, string> },
): AsyncIterable<StoredRow[]> {
  const lines = new Map<string, number>();
  const zones = new Map<string, string | undefined>();
  let batch: StoredRow[] = [];
  let lastLine = 0;
  for await (const { line, to, goal, timezone: zone, consent, ...row } of rows) {
    const where = `Line ${line}`;
    if (!Number.isInteger(line) || line <= lastLine || line >= 1e9) invalid(`${where}: lines must rise from 1.`);
    checkNumber(to, where);
    // Looking a zone up is slow, and its name means the same for every number of a calling code.
    const zoneKey = `${to.slice(0, 2)} ${zone}`;
    const timezone = zones.get(zoneKey) ?? zoneOf(zone, to, where);
    zones.set(zoneKey, timezone);
    if (lines.has(to)) invalid(`${where}: ${to} is on line ${lines.get(to)} too.`);
    if (!consent?.trim() && !shared.consent)
      invalid(`${where}: no consent is recorded. Say how it was given, for the campaign or on each row.`);
    const { facts, secrets: own } = sortFacts({ facts: row.facts, secrets: {} });
    const secrets = { ...shared.secrets, ...own };
    const [secret] = Object.keys(secrets);
    if (secret && !keys.isLasting)
      invalid(`${where}: "${secret}" is a secret, and a campaign can keep secrets only with SEALINE_SECRET_KEY set.`);
    if (goal && spellsSecret(goal, secrets))
      invalid(`${where}: its goal seems to hold a PIN, a card or another secret. Give that a column of its own.`);
    lines.set(to, line);
    lastLine = line;
    batch.push({
      line,
      to_number: to,
      brief: JSON.stringify({
        goal: goal?.trim() || undefined,
        facts,
        timezone,
        consent: consent?.trim() || undefined,
      }),
      secrets: secret ? JSON.stringify(sealAll(keys, secrets, keys.publicKey)) : null,
    });
    if (batch.length < ROWS_PER_STATEMENT) continue;
    yield batch;
    batch = [];
  }
  if (lastLine === 0) invalid("The list has no rows.");
  if (batch.length > 0) yield batch;
}

/** Stores the rows under a campaign that no server looks at, and then starts it in one step. Resolves with its id. */
export async function loadCampaign(ledger: Ledger, given: CampaignInput, rows: Rows, key?: string): Promise<string> {
  const { db } = ledger;
  const input = parsed(campaignInput, given);
  const { agent, consent } = input;
  const { brief, secrets } = briefOf(policyOf(ledger, agent), input);
  checkKey(key);
  const earlierIn = async (db: Db) =>
    key &&
    db.selectFrom("campaigns").select(["id", "fingerprint"]).where("idempotency_key", "=", key).executeTakeFirst();
  const isRepeat = Boolean(await earlierIn(db));
  const hash = fingerprintOf([agent, brief, Object.keys(secrets).sort()]);

  const createdMs = ledger.nowMs();
  const id = newId(createdMs);
  const update = async (db: Db, change: Partial<Tables["campaigns"]>) => {
    const own = db.updateTable("campaigns").where("id", "=", id).where("active_ms", "!=", DISCARDED);
    const { numUpdatedRows } = await own.set({ active_ms: ledger.nowMs(), ...change }).executeTakeFirst();
    if (!numUpdatedRows) throw new DeskError("conflict", "The list stalled for ten minutes, and was discarded.");
  };
  const times = { created_ms: createdMs, active_ms: createdMs };
  await db
    .insertInto("campaigns")
    .values({ id, agent, status: "loading", brief: JSON.stringify(brief), counts: "{}", refusals: 0, ...times })
    .execute();
  try {
    const same = { campaign_id: id, agent, status: "waiting", due_ms: 0, created_ms: createdMs };
    let waiting = 0;
    for await (const batch of checked(ledger, rows, { consent, secrets })) {
      hash.update(batch.map((row) => row.to_number + row.brief).join(""));
      waiting += batch.length;
      const tasks = batch.map((row) => ({ id: `${id}r${String(row.line).padStart(9, "0")}`, ...same, ...row }));
      await db.transaction().execute(async (db) => {
        await update(db, {});
        if (!isRepeat) await db.insertInto("tasks").values(tasks).execute();
      });
      await breathe();
    }
    const fingerprint = hash.digest("hex");
    return await ledger.write(async (entry) => {
      const earlier = await earlierIn(entry.db);
      if (earlier) {
        checkSame(earlier, fingerprint);
        return earlier.id;
      }
      await update(entry.db, {
        status: "running",
        counts: JSON.stringify({ waiting }),
        idempotency_key: key,
        fingerprint,
      });
      entry.wake(agent, entry.nowMs);
      return id;
    });
  } finally {
    // If this fails too, the rows are never dialled, and a server deletes them later.
    await discard(db, id).catch(() => {});
  }
}
