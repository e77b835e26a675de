import { createWriteStream } from "node:fs";
import { access, constants, realpath } from "node:fs/promises";
import { basename, dirname, format, parse } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { readBytes } from "#agent";
import { causeOf } from "#core";
import { ListError, MAX_LIST_BYTES, NO_CONSENT } from "#dialer";
import type { Agent, CampaignRequest, CampaignView, List, Phone } from "#runtime";
import { loadAgent } from "#runtime/load-agent";
import { everyOne, overlapOf, runCampaign } from "#runtime/outbound/campaigning";
import { loadFacts } from "#runtime/outbound/facts-file";
import { checkList } from "#runtime/outbound/lists";
import { resultsCsv } from "#runtime/outbound/results";
import { campaignGoals, checkQuoting } from "../goals.ts";
import { type Listening, withPhone } from "../phone.ts";
import { harmless, paint, printJson, type Reporting } from "../terminal.ts";

interface Options extends Listening, Reporting {
  task?: string;
  facts?: string;
  from?: string;
  consent?: string;
  name?: string;
  live: number;
  out?: string;
  dryRun?: boolean;
}

const POLL_MS = 500;
const ANOTHER_NAME = "To call them again, give another --name.";

function readList(agent: Agent, bytes: Uint8Array, file: string, from: string | undefined): Promise<List> {
  return checkList(agent, bytes, from).catch((error: unknown) => {
    throw error instanceof ListError ? new Error(`${file}: ${error.message}`) : error;
  });
}

function report(file: string, { rows, bad, duplicates, facts }: List, json: boolean | undefined): void {
  if (json) printJson({ type: "list", rows: rows.length, bad, duplicates, facts });
  else {
    const lines = [
      ...bad.map(({ line, problem }) => paint("red", harmless(`${file}:${line}: ${problem}`))),
      ...duplicates.map(({ line, firstLine }) => `${file}:${line}: the same number as line ${firstLine}.`),
      `${rows.length} to call, ${bad.length} bad, ${duplicates.length} repeated. Facts: ${facts.join(", ") || "none"}.`,
    ];
    console.log(lines.join("\n"));
  }
}

async function rehearse(phone: Phone, request: CampaignRequest, { rows }: List, json: boolean | undefined) {
  const numbers = new Set(rows.map(({ to }) => to));
  let doNotCall = 0;
  for await (const { number } of everyOne(phone.desk.doNotCall.list, (entry) => entry.number))
    if (numbers.delete(number)) doNotCall++;
  const rung = [...(await overlapOf(phone, request, rows)).leftOut].filter((number) => numbers.has(number)).length;
  if (json) printJson({ type: "dry_run", doNotCall, rungBefore: rung });
  else
    console.log(
      `Of those, ${doNotCall} are on the do-not-call list and ${rung} are left to another run. Nothing was dialled.`,
    );
}

function progressText({ settled, total, counts, nextCallAt }: CampaignView): string {
  const parts = Object.entries(counts).flatMap(([status, count]) => (count ? `${count} ${status}` : []));
  const next = nextCallAt ? `. The next call is at ${new Date(nextCallAt).toLocaleString()}` : "";
  return `${settled} of ${total} settled: ${parts.join(", ")}${next}`;
}

/** Shows progress until the campaign has finished, or is paused with no call left live. */
async function watch({ desk }: Phone, id: string, signal: AbortSignal, json?: boolean): Promise<CampaignView> {
  const isInPlace = process.stdout.isTTY && !json;
  for (
    let shown = "", isPausing = false;
    ;
    await delay(POLL_MS, undefined, isPausing ? {} : { signal }).catch(() => {})
  ) {
    if (signal.aborted && !isPausing) {
      isPausing = true;
      await desk.campaigns.pause(id);
      console.error("\nPaused. Live calls are left to finish; press Ctrl-C again to cut them off.");
    }
    const campaign = await desk.campaigns.get(id);
    const text = progressText(campaign);
    const isOver = campaign.status !== "running" && !campaign.counts.calling;
    if (isInPlace) process.stdout.write(`\r\x1b[K${isOver ? `${text}\n` : text.slice(0, process.stdout.columns - 1)}`);
    else if (text !== shown) console.log(json ? JSON.stringify({ type: "progress", ...campaign }) : text);
    shown = text;
    if (isOver) return campaign;
  }
}

async function checkWritable(out: string, list: string): Promise<void> {
  const existing = await realpath(out).catch(() => undefined);
  if (existing === (await realpath(list))) throw new Error("--out names the list itself. Name another file.");
  await access(existing ?? dirname(out), constants.W_OK).catch((error: unknown) => {
    throw new Error(`The results cannot be written to ${out}: ${causeOf(error)}. Name another file with --out.`);
  });
}

export async function run(folder: string, file: string, options: Options): Promise<void> {
  const { json, task, from, consent, live: maxLiveCalls } = options;
  const agent = await loadAgent(folder);
  const { holdOnly, ...shared } = options.facts ? await loadFacts(options.facts) : {};
  if (holdOnly) throw new Error(`${options.facts}: "holdOnly" is for one call, not for a campaign.`);
  if (task !== undefined) checkQuoting(task, shared.limits);
  const read = await readList(agent, await readBytes(file, MAX_LIST_BYTES), file, from);
  const { goal, list, problem } = campaignGoals(agent, read, task);
  report(file, list, json);
  if (!json && task === undefined && !problem) console.log(harmless(`Task: ${goal}`));
  if (!list.hasConsent && !consent?.trim()) throw new Error(`${NO_CONSENT}, or say with --consent how they all did.`);
  if (list.rows.length === 0) throw new Error(`${file} has no row that can be called.`);
  const name = options.name ?? basename(file);
  const request = { ...shared, goal, from, consent, maxLiveCalls, name, matchGoal: !options.name };
  if (options.dryRun) {
    if (problem) console.error(paint("yellow", problem));
    return withPhone(agent, options, (phone) => rehearse(phone, request, list, json));
  }

  if (problem) throw new Error(problem);
  const { dir, name: stem } = parse(file);
  const out = options.out ?? format({ dir, name: stem, ext: ".results.csv" });
  await checkWritable(out, file);
  const { interruption } = await import("#server");
  await withPhone(agent, options, async (phone) => {
    const say = (text: string) => json || console.log(harmless(text));
    const { campaign: begun, isResumed, rungBefore, results } = await runCampaign(phone, request, list.rows);
    // The database has them now, and a campaign can take days.
    list.rows.length = read.rows.length = 0;
    if (begun?.status === "finished" && isResumed) say(`This list has been called already. ${ANOTHER_NAME}`);
    else if (isResumed) say("Carrying on from the last run.");
    else if (rungBefore > 0)
      say(`${rungBefore} are left out, since another run has rung them or is to. ${ANOTHER_NAME}`);

    const campaign = begun && (await watch(phone, begun.id, interruption(), json));
    say(`Writing the results to ${out}.`);
    await pipeline(resultsCsv(results), createWriteStream(out, { mode: 0o600 }));
    if (json) printJson({ type: "result", ...campaign, rungBefore, results: out });
    if (campaign?.status !== "paused") return;
    console.error(harmless(`${campaign.reason ?? "The campaign is paused."} Run the same command to carry on.`));
    process.exitCode = campaign.reason ? 1 : 130;
  });
}
