import type { Agent } from "#agent";
import type { Clock, Perception, Recognizer } from "#core";
import { isEnglish } from "#language";
import { withRecovery } from "#perception";
import type { Environment } from "./environment.ts";
import type { HostParts } from "./host.ts";
import { addressOf } from "./service-address.ts";

/** The agent's hosted recogniser alone, with no recovery, if it has one. */
export async function hostedRecognizerOf(
  agent: Pick<Agent, "recognizer" | "language" | "locate">,
  env: Environment,
  clock: Clock,
): Promise<Recognizer | undefined> {
  const { recognizer } = agent;
  if (!recognizer) return undefined;
  const address = addressOf(recognizer, env, (...path) => agent.locate(["recognizer", ...path]));
  // OpenAI takes no region.
  const usual = recognizer.provider === "openai" ? new Intl.Locale(agent.language).language : agent.language;
  const language = recognizer.language ?? usual;
  return (await import("#providers")).hostedRecognizer({ ...recognizer, ...address, language, clock });
}

/** The perception that an agent's calls share. */
export function perceptionFor(agent: Agent, parts: HostParts): Promise<Perception> {
  const { speech, clock, env } = parts;
  const onFallback = (cause: string) => parts.onRecognizerFallback?.(cause);
  return speech.perception(clock, agent.turn, async (embedded) => {
    const hosted = await hostedRecognizerOf(agent, env, clock);
    if (!hosted) return embedded;
    return withRecovery(hosted, { fallback: isEnglish(agent.language) ? embedded : undefined, clock, onFallback });
  });
}
