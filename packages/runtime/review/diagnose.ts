import { join } from "node:path";
import type { Agent } from "#agent";
import { type CallEvent, type Embedder, historyOf } from "#core";
import { isFunctionWord, plainWords } from "#language";
import {
  type CallFilter,
  type Finding,
  findingsOf,
  type Group,
  Grouping,
  type OnProgress,
  redactedLog,
  type Sighting,
  SYMPTOM_OF,
  storedLogs,
  unhurriedRedactorOf,
} from "#learning";
import type { Store } from "#store";
import { adviceFor } from "./advice.ts";
import { regressionOf } from "./regression.ts";
import type { Diagnoses, Diagnosis } from "./views.ts";
import { readWorkItems } from "./work-items.ts";

export interface DiagnoseOptions extends Omit<CallFilter, "agent"> {
  /** Loaded only if callers' words must be compared. */
  embedder(): Promise<Embedder>;
  /** Where the work items of earlier runs are. */
  folder?: string;
  /** How many causes to describe. */
  top?: number;
  onProgress?: OnProgress;
}

type Line = Diagnosis["examples"][number]["lines"][number];

const EXAMPLES = 3;
const EXAMPLE_LINES = 4;
const MAX_LINE_CHARACTERS = 300;
const ID_WORDS = 6;

/** The call as far as the end of the reply that a fault came in. */
function upTo(log: readonly CallEvent[], { index, cause }: Finding): CallEvent[] {
  // A talk-over needs the rest of the caller's words.
  const from = cause === "early_reply" ? log.findIndex(({ type }, at) => at > index && type === "commit") : index;
  const end = log.findIndex(({ type }, at) => from >= 0 && at > from && type === "generation_end");
  const next = log.findIndex(({ type }, at) => at > end && ["speak_start", "key_press", "speak_end"].includes(type));
  return log.slice(0, end < 0 || next < 0 ? log.length : next);
}

async function caseOf(store: Store, { cause }: Group, sighting: Sighting) {
  const original = await store.log(sighting.callId);
  const finding = findingsOf(original).find((each) => each.index === sighting.index && each.cause === cause);
  // The call may have been deleted meanwhile.
  if (!finding) return [];
  const redactor = await unhurriedRedactorOf(original);
  const log = await redactedLog(upTo(original, finding), redactor);
  const farSide = log.some((event) => event.type === "call_start" && event.errand) ? "far end" : "caller";
  const lines = historyOf(log).entries.flatMap((entry): Line | [] => {
    if (entry.role === "tool") return { role: entry.role, text: `${entry.name} ${JSON.stringify(entry.args)}` };
    if (entry.role === "caller") return { role: farSide, text: entry.text || `(keys) ${entry.keys}` };
    return entry.role === "agent" ? { role: entry.role, text: entry.text } : [];
  });
  const { callId, startedAt, atMs } = sighting;
  const what = redactor.text(finding.what).slice(0, MAX_LINE_CHARACTERS);
  const shown = lines.slice(-EXAMPLE_LINES).map((line) => ({ ...line, text: line.text.slice(0, MAX_LINE_CHARACTERS) }));
  return { finding, log, example: { callId, startedAt, atMs, what, lines: shown } };
}

function idFor({ cause, subject }: Group, taken: ReadonlySet<string>): string {
  const words = plainWords(subject.replace(/\[.*?\]/g, "")).split(" ");
  const telling = words.filter((word) => /^[a-z\d]{2,20}$/.test(word) && !isFunctionWord(word)).slice(0, ID_WORDS);
  const stem = [cause.replaceAll("_", "-"), ...telling].join("-");
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  return id;
}

/** Reads an agent's stored calls, and says what goes wrong in them, the most frequent cause first. It writes nothing. */
export async function diagnose(
  agent: Agent,
  store: Store,
  options: DiagnoseOptions,
): Promise<Diagnoses & { folder: string }> {
  const { embedder, folder = join(agent.folder, "diagnoses"), top = 20, onProgress, ...filter } = options;
  const known = await readWorkItems(folder);
  const grouping = new Grouping(agent.procedures, embedder, known);
  let calls = 0;
  let faultyCalls = 0;
  for await (const log of storedLogs(store, { ...filter, agent: agent.name }, onProgress)) {
    calls++;
    if (await grouping.add(log)) faultyCalls++;
  }

  const { groups } = grouping;
  const taken = new Set(known.map(({ id }) => id));
  const diagnoses: Diagnosis[] = [];
  for (const group of groups.slice(0, top)) {
    const { cause, subject, lostCalls, firstAt, plainest = [], sightings } = group;
    const chosen = [plainest, sightings]
      .flat()
      .filter(({ callId }, at, all) => all.findIndex((each) => each.callId === callId) === at);
    const cases = (await Promise.all(chosen.slice(0, EXAMPLES).map((each) => caseOf(store, group, each)))).flat();
    if (!cases[0]) continue;
    const found = { agent, group, embedder, ...cases[0] };
    const { title, ...fix } = await adviceFor(found);
    const id = known.find((each) => each.cause === cause && each.subject === subject)?.id ?? idFor(group, taken);
    taken.add(id);
    diagnoses.push({
      ...{ id, cause, symptom: SYMPTOM_OF[cause], subject, title, calls: group.calls, lostCalls, firstAt, fix },
      examples: cases.map(({ example }) => example),
      sightings: sightings.map(({ callId, startedAt, atMs }) => ({ callId, startedAt, atMs })),
      ...regressionOf(found, title),
    });
  }
  return { agent: agent.name, calls, faultyCalls, causes: groups.length, diagnoses, folder };
}
