import type { CallEvent, Embedder, Procedure } from "#core";
import { endingOf } from "./findings/ending.ts";
import type { Cause, Finding } from "./findings/finding.ts";
import { findingsOf } from "./findings/index.ts";
import { unhurriedRedactorOf } from "./redaction.ts";
import { gistOf, subjectOf } from "./subjects.ts";

/** A group from an earlier run, with what a person has said about it since. */
export interface KnownGroup {
  cause: Cause;
  subject: string;
  /** Calls from before it are not counted. */
  fixedAt?: Date;
  ignore?: boolean;
}

export interface Sighting {
  callId: string;
  startedAt: string;
  /** The place in the call's log, and its time. */
  index: number;
  atMs: number;
}

/** The calls that have one fault. Its subject holds no personal detail. */
export interface Group extends KnownGroup {
  calls: number;
  /** Those that did not reach their goal. */
  lostCalls: number;
  firstAt: string;
  longestMs: number;
  /** The latest calls. */
  sightings: Sighting[];
  /** The call that shows the fault soonest, and after the fewest others. */
  plainest?: Sighting & { earlierFaults: number };
}

/** MiniLM puts most wordings of one request above this, and nearly all different requests below. */
const SAME_MEANING = 0.45;
/** These bound the memory, however many calls there are. */
const MAX_GROUPS_OF_CAUSE = 200;
const MAX_SIGHTINGS = 20;
const MAX_REMEMBERED = 10_000;
const OTHERS = "(others)";

/** Sorts the findings of one agent's calls, given the latest first, into groups by cause. */
export class Grouping {
  readonly #byCause = new Map<Cause, { group: Group; meaning?: Float32Array }[]>();
  readonly #remembered = new Map<string, Group>();

  /** `embedder` is wanted only once somebody's own words must be compared. */
  constructor(
    private readonly procedures: readonly Procedure[],
    private readonly embedder: () => Promise<Embedder>,
    known: readonly KnownGroup[],
  ) {
    for (const group of known) this.#open(group);
  }

  /** The worst first. */
  get groups(): Group[] {
    const groups = [...this.#byCause.values()].flat().map(({ group }) => group);
    return groups.filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls || b.lostCalls - a.lostCalls);
  }

  /** Returns whether the call has a fault that counts. */
  async add(log: readonly CallEvent[]): Promise<boolean> {
    const call = log.find((event) => event.type === "call_start");
    const findings = findingsOf(log);
    if (!call || findings.length === 0) return false;
    const { callId, startedAt } = call;
    const isLost = endingOf(log) !== "reached";
    const counted = new Set<Group>();
    for (const [earlierFaults, finding] of findings.entries()) {
      const group = await this.#groupOf(finding, log);
      if (group.ignore || (group.fixedAt && new Date(startedAt) < group.fixedAt)) continue;
      group.longestMs = Math.max(group.longestMs, finding.lengthMs ?? 0);
      if (counted.has(group)) continue;
      counted.add(group);
      const sighting = { callId, startedAt, index: finding.index, atMs: finding.atMs };
      group.calls++;
      group.lostCalls += Number(isLost);
      group.firstAt = startedAt;
      if (group.sightings.length < MAX_SIGHTINGS) group.sightings.push(sighting);
      const { plainest } = group;
      if (!plainest || (earlierFaults - plainest.earlierFaults || sighting.atMs - plainest.atMs) < 0)
        group.plainest = { ...sighting, earlierFaults };
    }
    return counted.size > 0;
  }

  async #groupOf(finding: Finding, log: readonly CallEvent[]): Promise<Group> {
    const { cause } = finding;
    const { text, isWorded } = subjectOf(finding, this.procedures);
    const key = `${cause} ${text}`;
    const group = this.#remembered.get(key) ?? (await this.#place(cause, text, isWorded, log));
    if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(key, group);
    return group;
  }

  async #place(cause: Cause, text: string, isWorded: boolean, log: readonly CallEvent[]): Promise<Group> {
    const entries = this.#byCause.get(cause) ?? [];
    const alike = isWorded && entries.length > 0 && (await this.#closest(entries, gistOf(text)));
    if (alike) return alike;
    const isName = !isWorded && cause !== "missing_fact";
    const isFull = entries.length >= MAX_GROUPS_OF_CAUSE;
    const named = (subject: string) => entries.find(({ group }) => group.subject === subject)?.group;
    if (isFull) return named(text) ?? named(OTHERS) ?? this.#open({ cause, subject: OTHERS });
    const subject = isName ? text : gistOf(text, await unhurriedRedactorOf(log, { labels: true }));
    return named(subject) ?? this.#open({ cause, subject });
  }

  async #closest(entries: { group: Group; meaning?: Float32Array }[], gist: string): Promise<Group | undefined> {
    const embedder = await this.embedder();
    const unread = entries.filter(({ meaning }) => !meaning);
    const [asked, ...meanings] = await embedder.embed([gist, ...unread.map(({ group }) => group.subject)]);
    for (const [at, entry] of unread.entries()) entry.meaning = meanings[at];
    const scores = entries.map(
      ({ meaning }) => meaning?.reduce((sum, part, at) => sum + part * (asked?.[at] ?? 0), 0) ?? 0,
    );
    const best = Math.max(...scores);
    return best >= SAME_MEANING ? entries[scores.indexOf(best)]?.group : undefined;
  }

  #open(known: KnownGroup): Group {
    const group = { ...known, calls: 0, lostCalls: 0, firstAt: "", longestMs: 0, sightings: [] };
    this.#byCause.set(known.cause, [...(this.#byCause.get(known.cause) ?? []), { group }]);
    return group;
  }
}
