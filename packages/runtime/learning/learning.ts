import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Agent } from "#agent";
import { type CallEvent, causeOf, type Embedder, realClock } from "#core";
import type { Advisor, Page } from "#dialer";
import { plainWords } from "#language";
import {
  type Advice,
  type Approval,
  type Card,
  CardError,
  type CardSummary,
  type CorrectionInput,
  correctCard,
  correctionInput,
  type Debrief,
  debriefOf,
  debriefsOf,
  type Intent,
  pointsToForm,
  problemsIn,
  Shelf,
  summariesOf,
} from "#learning";
import type { Store } from "#store";
import { likenessOf } from "#thinker";
import type { Environment } from "../environment.ts";
import { endpointsOf } from "../language-model.ts";
import { Learner } from "./learner.ts";

/** Nobody is waiting on the line, so a model may take its time. */
const PATIENT = { firstTokenMs: 60_000, stallMs: 30_000 };

export interface LearningParts {
  agents: readonly Agent[];
  store: Store;
  env: Environment;
  embedder(): Promise<Embedder>;
  /** Where cards are written instead of the agents' own folders, each agent's in a folder of its name. */
  learnedDir?: string;
  onProblem(message: string): void;
}

export interface LearnReport {
  agent: string;
  folder: string;
  /** How many calls were read, and how many are left to another server or a later try. */
  read: number;
  waiting: number;
  cards: Card[];
}

/** What calls have taught. It needs only the database, so any process can have one. */
export class Learning implements Advisor {
  readonly #learners = new Map<string, Learner>();
  /** The names of the agents that learn. */
  readonly #active: string[];

  constructor(private readonly parts: LearningParts) {
    const { agents, learnedDir } = parts;
    this.#active = agents.flatMap(({ name, learn }) => (learn ? name : []));
    for (const agent of agents) {
      const own = join(agent.folder, "knowledge", "learned");
      const folder = learnedDir ? join(learnedDir, plainWords(agent.name).replace(/[ ']/g, "-")) : own;
      this.#learners.set(agent.name, this.#learnerOf(agent.name, folder, agent));
    }
  }

  /** Learns from each call as it ends, until it is closed. */
  start(): void {
    for (const name of this.#active) this.#learner(name).start();
  }

  async close(): Promise<void> {
    const complain = (error: unknown) => this.parts.onProblem(`Learning failed: ${causeOf(error)}`);
    await Promise.all([...this.#learners.values()].map((learner) => learner.stop().catch(complain)));
  }

  /** Takes in corrections and every call that has not been read, and writes the cards. */
  async learn(onProgress?: (done: number) => void): Promise<LearnReport[]> {
    const reports: LearnReport[] = [];
    for (const agent of this.#active) {
      const learner = this.#learner(agent);
      reports.push({
        agent,
        folder: learner.folder.path,
        ...(await learner.learn(onProgress)),
        cards: await this.cards(agent),
      });
    }
    return reports;
  }

  /** After calls were deleted: counts every agent's cards afresh, and rewrites the files that can be reached from here. */
  async tidy(): Promise<void> {
    const { db } = this.parts.store;
    // An agent that has rung only private people has no files, and yet has their numbers.
    for (const { agent } of await db.selectFrom("cards").select("agent").distinct().where("behind", "=", 1).execute())
      await new Shelf(db, agent).refresh();
    const written = await db.selectFrom("card_folders").selectAll().execute();
    for (const { agent, folder: path } of written) {
      const { folder } = this.#learners.get(agent) ?? this.#learnerOf(agent, path);
      if (!existsSync(folder.path)) continue;
      await folder.read();
      await folder.write();
    }
  }

  /** A call goes ahead without a briefing that could not be made. */
  async brief({ agent, to, ...intent }: { agent: string; to: string } & Intent): Promise<Advice | undefined> {
    if (!this.#active.includes(agent)) return undefined;
    try {
      return await this.#learner(agent).brief(to, intent);
    } catch (error) {
      this.parts.onProblem(`Cannot brief a call: ${causeOf(error)}`);
      return undefined;
    }
  }

  isSentToForm(log: readonly CallEvent[]): boolean {
    return log[0]?.type === "call_start" && this.#active.includes(log[0].agent) && pointsToForm(log);
  }

  /** One agent's, or those of all, in the order of their files. */
  async cards(agent?: string): Promise<Card[]> {
    const cards = (await this.#shelves(agent)).flatMap(({ cards }) => [...cards.values()].map(({ card }) => card));
    return cards.sort((a, b) => (a.file + a.agent < b.file + b.agent ? -1 : 1));
  }

  async card(id: string): Promise<Card> {
    const [found] = (await this.#shelves()).flatMap(({ cards }) => cards.get(id) ?? []);
    if (!found) throw new CardError("not_found", `There is no card ${id}.`);
    return found.card;
  }

  async summaries(agent?: string): Promise<CardSummary[]> {
    return (await this.#shelves(agent)).flatMap(({ cards }) => summariesOf([...cards.values()]));
  }

  async approvals(agent?: string): Promise<Approval[]> {
    return (await this.cards(agent)).flatMap(({ id: cardId, company, errand, lines }) =>
      lines.flatMap((line) => (line.state === "waiting" ? { ...line, cardId, company, errand } : [])),
    );
  }

  /** Adds lines, strikes them out, or approves them. */
  async correct(cardId: string, input: CorrectionInput): Promise<Card> {
    const change = correctionInput.parse(input);
    const { agent, company, file, lines } = await this.card(cardId);
    const unknown = [...change.remove, ...change.approve].find((id) => !lines.some((line) => line.id === id));
    const problem = unknown === undefined ? problemsIn(change.add)[0]?.problem : `The card has no line ${unknown}.`;
    if (problem) throw new CardError("invalid", problem);
    await correctCard(this.parts.store.db, { agent, company, name: basename(file, ".md") }, change);
    await this.#learner(agent).folder.write();
    return this.card(cardId);
  }

  /** The calls that a card rests on, the latest first. */
  async calls(cardId: string, page: Page = {}): Promise<Debrief[]> {
    return debriefsOf(this.parts.store.db, (await this.card(cardId)).id, page);
  }

  debrief(callId: string): Promise<Debrief> {
    return debriefOf(this.parts.store.db, callId);
  }

  #learner(agent: string): Learner {
    const learner = this.#learners.get(agent);
    if (!learner) throw new CardError("invalid", `There is no agent "${agent}".`);
    return learner;
  }

  async #shelves(agent?: string) {
    const shelves = (agent === undefined ? [...this.#learners.values()] : [this.#learner(agent)]).map(
      ({ shelf }) => shelf,
    );
    for (const shelf of shelves) await shelf.refresh();
    return shelves;
  }

  #learnerOf(name: string, folder: string, agent?: Agent): Learner {
    const { store, env, embedder, onProblem } = this.parts;
    const model = async () => {
      if (!agent?.model) return undefined;
      const [first] = await endpointsOf(
        { ...agent, model: { ...agent.model, ...PATIENT } },
        { env, clock: realClock() },
      );
      return first?.model;
    };
    return new Learner({ agent: name, folder, store, likeness: likenessOf(embedder), model, onProblem });
  }
}
