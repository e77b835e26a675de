import { type Agent, FileError, isStocked, type Shelf } from "#agent";
import type { CallInfo, Clock } from "#core";
import type { Speech } from "../speech.ts";
import type { Library } from "./library.ts";

/** The cards that hold no company's own words, and so may serve a call to any. */
const SHARED_CARDS = "errands";

/** What one call can look things up in. */
export interface Reach {
  shelves: readonly Shelf[];
  /** Runs a job of the library as a job of the call's clock. */
  ask<Result>(job: (library: Library) => Promise<Result>): Promise<Result>;
}

/** An agent's documents and cards. It alone decides which of them a call can reach. */
export class Knowledge {
  readonly #documents: Shelf;
  /** The shelves that had files when a call last looked, by their `cards`. */
  readonly #stocked = new Set<string | undefined>();
  readonly #ask: Reach["ask"];

  private constructor({ name, folder }: Agent, speech: Pick<Speech, "library">, clock: Clock) {
    this.#documents = { name, folder };
    this.#ask = (job) => clock.job(speech.library().then(job));
  }

  /** Indexes the documents, and throws if any cannot be used. An agent that has none loads nothing. */
  static async open(agent: Agent, { speech, clock }: { speech: Pick<Speech, "library">; clock: Clock }) {
    const knowledge = new Knowledge(agent, speech, clock);
    if (!(await isStocked(knowledge.#documents))) return knowledge;
    const problems = await knowledge.#ask((library) => library.update(knowledge.#documents));
    if (problems.length > 0) throw new FileError(problems);
    knowledge.#stocked.add(undefined);
    return knowledge;
  }

  /** Looks for changes to all that a call to `company` can reach. Resolves with a wait for their indexing. */
  async refresh(company?: string): Promise<{ indexed: Promise<unknown> }> {
    const updates: Promise<void>[] = [];
    for (const shelf of this.#shelvesFor(company)) {
      if (await isStocked(shelf)) {
        this.#stocked.add(shelf.cards);
        updates.push(this.#ask((library) => library.refresh(shelf)));
      } else {
        this.#stocked.delete(shelf.cards);
      }
    }
    // If the library cannot load, the first search says so.
    return { indexed: Promise.allSettled(updates) };
  }

  reach(company?: string): Reach {
    return { shelves: this.#shelvesFor(company).filter(({ cards }) => this.#stocked.has(cards)), ask: this.#ask };
  }

  /** A company's cards quote it, so they serve no call to another. */
  #shelvesFor(company: string | undefined): Shelf[] {
    const folders = company === undefined ? [] : [SHARED_CARDS, ...(/^\+\d+$/.test(company) ? [company] : [])];
    return [this.#documents, ...folders.map((cards) => ({ ...this.#documents, cards }))];
  }
}

/** The number that we dialled. Whoever rings us may be anybody, whatever number they show. */
export function companyOf({ errand, ringBack, to }: CallInfo): string | undefined {
  return errand && !ringBack ? to : undefined;
}
