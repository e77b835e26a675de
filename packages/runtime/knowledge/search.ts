import { join } from "node:path";
import type { Agent } from "#agent";
import { realClock } from "#core";
import type { Answer, Found } from "#search";
import type { Speech } from "../speech.ts";
import { Knowledge } from "./knowledge.ts";

export interface SearchOptions {
  speech: Pick<Speech, "library">;
  count?: number;
  /** Searches as an errand to this number would, with its cards. In E.164. */
  calling?: string;
}

/** What a call would find in an agent's knowledge, and what it would answer with no language model. */
export async function searchKnowledge(
  agent: Agent,
  query: string,
  { speech, count = 5, calling }: SearchOptions,
): Promise<{ passages: Found[]; answer: Answer | undefined }> {
  const knowledge = await Knowledge.open(agent, { speech, clock: realClock() });
  await (await knowledge.refresh(calling)).indexed;
  const { shelves, ask } = knowledge.reach(calling);
  if (shelves.length === 0)
    throw new Error(
      `${join(agent.folder, "knowledge")} holds nothing that this call could search. Put documents there.`,
    );
  return {
    passages: await ask(({ run }) => run("search", { shelves, query, count }, { withinMs: 0 })),
    answer: calling ? undefined : await ask(({ run }) => run("answer", { shelves, question: query }, { withinMs: 0 })),
  };
}
