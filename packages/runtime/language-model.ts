import { type Agent, type EndpointSettings, modelSchema } from "#agent";
import { asJobs, type ChatModel, type Clock } from "#core";
import { isEnglish } from "#language";
import { type Endpoint, withDeadlines } from "#thinker";
import { type Environment, endpointOf } from "./environment.ts";

/** With a fallback to turn to, a slow start is not waited out, and a failed request is not repeated. */
const FIRST_TOKEN_MS = { alone: 10_000, withFallback: 3000 };

export type NamedEndpoint = Endpoint & { label: string };

function timed(model: ChatModel, clock: Clock, settings: EndpointSettings, firstTokenMs: number) {
  const { stallMs, prices, startsInThought } = settings;
  return { model: withDeadlines(model, clock, { firstTokenMs, stallMs }), prices, startsInThought };
}

/** The agent's language model and then its fallback, as far as it has them. A `standIn` replaces both. */
export async function endpointsOf(
  { model: settings, language, locate }: Pick<Agent, "model" | "language" | "locate">,
  { env, clock, standIn }: { env: Environment; clock: Clock; standIn?: ChatModel },
): Promise<NamedEndpoint[]> {
  const own = settings || modelSchema.parse({});
  if (standIn) return [{ ...timed(standIn, clock, own, own.firstTokenMs ?? FIRST_TOKEN_MS.alone), label: "stand-in" }];

  const endpoints: NamedEndpoint[] = [];
  for (const each of settings ? [settings, settings.fallback ?? []].flat() : []) {
    const isFirst = each === settings;
    const endpoint = endpointOf(each, env, (...path) => locate(["model", ...(isFirst ? [] : ["fallback"]), ...path]));
    if (!endpoint) continue;
    const hasFallback = isFirst && own.fallback !== undefined;
    const firstTokenMs = each.firstTokenMs ?? FIRST_TOKEN_MS[hasFallback ? "withFallback" : "alone"];
    const { openAiChat, withRetry } = await import("#providers");
    const remote = hasFallback ? openAiChat(endpoint) : withRetry(openAiChat(endpoint));
    const model: ChatModel = {
      stream: (request, signal) => asJobs(clock, remote.stream(request, signal), firstTokenMs),
    };
    endpoints.push({
      ...timed(model, clock, each, firstTokenMs),
      label: `${endpoint.name} at ${new URL(endpoint.url).host}`,
    });
  }
  if (endpoints.length > 0 || isEnglish(language)) return endpoints;
  throw new Error(
    `${locate(["language"])}: an agent in "${language}" needs a language model. Name one in "model", or in SEALINE_MODEL.`,
  );
}
