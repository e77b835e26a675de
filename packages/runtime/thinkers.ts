import { type Agent, isReadOnly, modelSchema } from "#agent";
import { isEnglish, languageName } from "#language";
import { errandThinker, modelThinker, procedureThinker } from "#thinker";
import type { HostParts } from "./host.ts";
import type { NamedEndpoint } from "./language-model.ts";
import type { Toolkit } from "./toolkit.ts";

export async function thinkersOf(
  agent: Agent,
  { speech, clock, wrapModel = (thinker) => thinker }: HostParts,
  toolkit: Toolkit,
  [first, fallback]: NamedEndpoint[],
) {
  const { procedures } = agent;
  const hasFallback = agent.fallback !== undefined;
  const embedder = procedures.length > 0 ? await speech.embedder(clock) : undefined;
  const readOnlyTools = [...toolkit.byName.values()].filter(isReadOnly).map(({ name }) => name);
  const name = languageName(agent.language);
  const language =
    !isEnglish(agent.language) &&
    `This call is in ${name}. Speak only ${name}, even where instructions, hints or tool results are in another language. In speech, write numbers, dates and amounts in words.`;
  const brief = {
    phrases: agent.phrases,
    instructions: [agent.instructions, toolkit.guide, language].filter(Boolean).join("\n\n"),
    tools: toolkit.carried,
    findable: toolkit.findable,
    procedures: procedures.map(({ name }) => name),
    slowTokens: (agent.model || modelSchema.parse({})).slowTokens,
    hasFallback,
    transfers: agent.transfers,
  };
  return {
    procedures: await procedureThinker(
      { procedures, readOnlyTools, hasFallback, hasModel: first !== undefined },
      embedder,
    ),
    errand: errandThinker(() => clock.job(speech.embedder(clock)), first !== undefined),
    model: first && wrapModel(modelThinker([first, fallback], brief)),
  };
}
