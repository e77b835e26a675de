import { type ChatModel, causeOf, type Likeness, realClock } from "#core";
import { Routine } from "#dialer";
import { type Advice, adviceAbove, adviceFrom, Debriefing, findCard, type Intent, Shelf, topicOf } from "#learning";
import type { Store } from "#store";
import { CardFolder } from "./card-folder.ts";

const LOOK_MS = 1000;
/** A company's own files are also read before each call to it. */
const READ_ALL_MS = 30_000;

export interface LearnerParts {
  agent: string;
  folder: string;
  store: Store;
  likeness: Likeness;
  model(): Promise<ChatModel | undefined>;
  onProblem(message: string): void;
}

/** One agent's learning: from its calls to its cards, and from those to its next call. */
export class Learner {
  readonly shelf: Shelf;
  readonly folder: CardFolder;
  readonly #debriefing: Debriefing;
  readonly #stopping = new AbortController();
  #routines: Routine[] = [];

  constructor(private readonly parts: LearnerParts) {
    const { store, agent, folder, onProblem } = parts;
    this.shelf = new Shelf(store.db, agent);
    this.folder = new CardFolder(store.db, this.shelf, folder, onProblem);
    this.#debriefing = new Debriefing({ ...parts, shelf: this.shelf });
  }

  /** Goes on learning until it is stopped. It keeps real time, since a simulation's stands still between calls. */
  start(): void {
    const { signal } = this.#stopping;
    const every = (step: () => Promise<number>) =>
      new Routine(realClock(), step, (error) => this.parts.onProblem(`Learning failed: ${causeOf(error)}`));
    this.#routines = [
      every(async () => {
        await this.folder.read();
        return READ_ALL_MS;
      }),
      every(async () => {
        const found = await this.#debriefing.work("code", signal);
        await this.folder.write();
        return found > 0 ? 0 : LOOK_MS;
      }),
      every(async () => ((await this.#debriefing.work("model", signal)) > 0 ? 0 : LOOK_MS)),
    ];
  }

  /** A model's job is handed back. What code can tell from the last calls is quick, and is done now. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    const routines = this.#routines.splice(0);
    await Promise.all(routines.map((routine) => routine.stop()));
    if (routines.length === 0) return;
    await this.#debriefing.hurry();
    await this.folder.write();
  }

  /** Does all that is due, and resolves with how many calls it read and how many must be tried again. */
  async learn(onProgress?: (done: number) => void): Promise<{ read: number; waiting: number }> {
    const debriefing = this.#debriefing;
    const left = async () => (await debriefing.waiting("code")) + (await debriefing.waiting("model"));
    await this.folder.read();
    const total = await left();
    for (const stage of ["code", "model"] as const) {
      const jobs = await debriefing.waiting(stage);
      for (let done = 0, found = 1; found > 0; done += found) {
        if (jobs > 0) onProgress?.(Math.min(1, done / jobs));
        found = await debriefing.work(stage, this.#stopping.signal);
      }
      if (stage === "code") await debriefing.hurry();
    }
    await this.folder.write();
    const waiting = await left();
    return { read: Math.max(0, total - waiting), waiting };
  }

  /** The call before this one may have ended a moment ago, on any server. */
  async brief(company: string, intent: Intent): Promise<Advice | undefined> {
    const { agent, store, likeness } = this.parts;
    await this.folder.read(company);
    await this.#debriefing.hurry(company);
    await this.shelf.refresh();
    const topic = topicOf(intent.goal);
    const { id = "" } = await findCard(store.db, { agent, company }, topic, likeness);
    const card = this.shelf.cards.get(id);
    return card ? adviceFrom(card, intent, likeness) : adviceAbove([...this.shelf.cards.values()], company, topic.kind);
  }
}
