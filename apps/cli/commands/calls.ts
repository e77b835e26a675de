import { writeFile } from "node:fs/promises";
import { causeOf, OUTCOMES } from "#core";
import { suggestion } from "#language";
import type { CallQuery, Store } from "#runtime";
import { openStore } from "#runtime/open-store";
import { Recording } from "#runtime/records/recording";
import { harmless, paint, printJson, type Reporting, timeOf } from "../terminal.ts";
import { transcriptPrinter } from "../transcript.ts";

interface Options extends Reporting, CallQuery {
  data: string;
  search?: string;
  audio?: string;
}

async function writeAudio(store: Store, id: string, file: string, { json }: Reporting): Promise<void> {
  const recording = await Recording.open(store, id);
  if (!recording) throw new Error(`The call ${id} has no recording. "recording: true" in agent.md turns that on.`);
  await writeFile(file, recording.wav(), { mode: 0o600 }).catch((error) => {
    throw new Error(`Cannot write ${file}: ${causeOf(error)}.`);
  });
  if (json) printJson({ id, file, bytes: recording.wavBytes });
  else console.log(`Wrote ${file}. The far end is on the left, and the agent on the right.`);
}

async function show(store: Store, id: string, options: Options): Promise<void> {
  if (!(await store.call(id))) throw new Error(`There is no call ${id}. "sealine calls" lists them.`);
  if (options.audio) return writeAudio(store, id, options.audio, options);
  const print = options.json ? printJson : transcriptPrinter();
  for (const event of await store.log(id)) print(event);
}

async function list(store: Store, { json, data: _, limit, search, audio, ...query }: Options): Promise<void> {
  const { outcome } = query;
  if (audio) throw new Error('--audio needs the id of a call. "sealine calls" lists them.');
  if (outcome && !OUTCOMES.includes(outcome))
    throw new Error(`--outcome cannot be "${outcome}". ${suggestion(outcome, OUTCOMES)}`);
  const calls = await store.calls(limit, { ...query, q: search });
  const isSearch = search !== undefined || Object.keys(query).length > 0;
  if (calls.length === 0 && !json) console.log(isSearch ? "No call matches." : "No calls yet.");
  for (const call of calls) {
    const columns = [
      call.id,
      call.startedAt,
      call.durationMs === null ? "--:--.-" : timeOf(call.durationMs),
      (call.outcome ?? "unfinished").padEnd(11),
      call.direction === "inbound" ? `from ${call.from}` : `to   ${call.to}`,
      call.agent,
    ];
    if (json) printJson(call);
    else console.log(`${harmless(columns.join("  "))}  ${paint("gray", harmless(call.preview))}`.trimEnd());
  }
}

export async function run(id: string | undefined, options: Options): Promise<void> {
  const store = await openStore(options.data, process.env, { create: false });
  await (id ? show(store, id, options) : list(store, options)).finally(() => store.close());
}
