import { type Agent, isReadOnly, modelSchema } from "#agent";
import type { CallEvent, CallParts, CallRules } from "#core";
import { isEnglish, languageName } from "#language";
import { errandThinker, type ModelBrief, modelThinker, Pace, procedureThinker } from "#thinker";
import type { HostParts } from "./host.ts";
import type { Reach } from "./knowledge/knowledge.ts";
import { Lookahead } from "./knowledge/lookahead.ts";
import { withKnowledge } from "./knowledge/tools.ts";
import type { NamedEndpoint } from "./language-model.ts";
import type { Toolkit } from "./toolkit.ts";

/** What one call thinks with. */
export interface Mind extends Pick<CallParts, "thinkers">, Pick<CallRules, "isModelPlain"> {
  toolkit: Toolkit;
  /** To be told of each event of the call. */
  observe?(event: CallEvent): void;
}

function briefOf(agent: Agent, toolkit: Toolkit): ModelBrief {
  const name = languageName(agent.language);
  const language =
    !isEnglish(agent.language) &&
    `This call is in ${name}. Speak only ${name}, even where instructions, hints or tool results are in another language. In speech, write numbers, dates and amounts in words.`;
  return {
    phrases: agent.phrases,
    instructions: [agent.instructions, toolkit.guide, language].filter(Boolean).join("\n\n"),
    tools: toolkit.carried,
    findable: toolkit.findable,
    procedures: agent.procedures.map(({ name }) => name),
    slowTokens: (agent.model || modelSchema.parse({})).slowTokens,
    hasFallback: agent.fallback !== undefined,
    transfers: agent.transfers,
    voiceRunsOn: typeof agent.voice !== "object",
  };
}

/** Prepares the thinkers that all of an agent's calls share. Only the model's depends on what a call can reach. */
export async function thinkersOf(
  agent: Agent,
  { speech, clock, wrapModel = (thinker) => thinker }: HostParts,
  toolkit: Toolkit,
  [first, fallback]: NamedEndpoint[],
  { shelves, ask }: Reach,
): Promise<(reach: Reach) => Mind> {
  const { procedures } = agent;
  const hasModel = first !== undefined;
  const lookUp = (question: string, _view: unknown, signal: AbortSignal) =>
    ask(({ run }) => run("answer", { shelves, question }, { withinMs: 0, signal })).catch(() => undefined);
  const repertoire = {
    procedures,
    readOnlyTools: [...toolkit.byName.values()].filter(isReadOnly).map(({ name }) => name),
    hasFallback: agent.fallback !== undefined,
    hasModel,
    lookUp: shelves.length > 0 && !hasModel ? lookUp : undefined,
  };
  const shared = {
    procedures: await procedureThinker(repertoire, procedures.length > 0 ? await speech.embedder(clock) : undefined),
    errand: errandThinker(() => clock.job(speech.embedder(clock)), hasModel),
  };
  const pace = new Pace(clock);
  return (reach) => {
    if (!first) return { thinkers: shared, toolkit };
    const lookahead = reach.shelves.length > 0 ? new Lookahead(reach, clock) : undefined;
    const own = lookahead ? withKnowledge(toolkit, reach) : toolkit;
    const model = modelThinker([first, fallback], { ...briefOf(agent, own), pace });
    return {
      thinkers: { ...shared, model: wrapModel(lookahead?.informing(model) ?? model) },
      toolkit: own,
      isModelPlain: pace.isPlain,
      observe: (event) => lookahead?.observe(event),
    };
  };
}
