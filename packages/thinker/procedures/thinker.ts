import type { Embedder, Thinker } from "#core";
import { Dialogue } from "./dialogue.ts";
import { Reply } from "./reply.ts";
import type { Repertoire } from "./runner.ts";
import { triggersOf } from "./triggers.ts";

/** Follows the steps that skills declare. It keeps nothing between rounds, so one serves all of an agent's calls. */
export async function procedureThinker(repertoire: Repertoire, embedder: Embedder | undefined): Promise<Thinker> {
  const findTrigger = embedder ? await triggersOf(repertoire.procedures, embedder) : async () => undefined;
  return {
    async *respond(view, signal) {
      const reply = new Reply(view);
      await new Dialogue(repertoire, view, reply).respond(findTrigger, signal);
      yield* reply.proposals();
    },
  };
}
