import type { Agent } from "#agent";
import { asJobs, type Clock, type Synthesizer, VirtualClock } from "#core";
import { isEnglish, passagesAsWritten, passagesOf } from "#language";
import { DEFAULT_VOICE, PhraseCache, withFallback, withPronunciations } from "#voice";
import type { Environment } from "./environment.ts";
import { addressOf } from "./service-address.ts";
import type { Speech } from "./speech.ts";

export interface VoiceParts {
  speech: Speech;
  clock: Clock;
  env: Environment;
  /** Texts exactly as they will be spoken. They are synthesised in the background. */
  fixedPhrases: readonly string[];
  onFallback(cause: string): void;
}

/** The embedded voice that speaks for an agent, or that stands by for its hosted one. */
export function embeddedVoiceName({ voice }: Pick<Agent, "voice">): string {
  return (typeof voice === "object" ? voice.fallback : voice) ?? DEFAULT_VOICE;
}

/** The agent's hosted voice alone, with no fallback, if it has one. */
export async function hostedVoiceOf(agent: Agent, env: Environment, clock: Clock): Promise<Synthesizer | undefined> {
  if (typeof agent.voice !== "object") return undefined;
  const address = addressOf(agent.voice, env, (...path) => agent.locate(["voice", ...path]));
  const language = isEnglish(agent.language) ? undefined : new Intl.Locale(agent.language).language;
  const settings = { ...agent.voice, ...address, language };
  const voice = (await import("#providers")).hostedVoice(settings, language ? passagesAsWritten : passagesOf);
  return { speak: (text, options) => asJobs(clock, voice.speak(text, options)) };
}

/** The voice that an agent's calls share. */
export async function voiceOf(agent: Agent, parts: VoiceParts): Promise<Synthesizer> {
  const { speech, clock, env, fixedPhrases, onFallback } = parts;
  const hosted = await hostedVoiceOf(agent, env, clock);
  const pronouncing = (voice: Synthesizer) => withPronunciations(voice, agent.pronunciations);
  const embedded = async () => pronouncing(await speech.voice(clock, embeddedVoiceName(agent)));
  // The cache is inside the fallback, so that it never keeps one voice's audio for the other.
  const cached = new PhraseCache(hosted ? pronouncing(hosted) : await embedded());
  // Synthesis takes no time on a virtual clock. A failure here is met again, and reported, when a call needs the voice.
  if (!(clock instanceof VirtualClock)) cached.prepare(fixedPhrases).catch(() => {});
  if (!hosted) return cached;
  if (isEnglish(agent.language)) return withFallback(cached, await embedded(), { clock, onFallback });
  // No embedded voice knows the language, so the service gets a second try. If that fails too, the call reports it.
  return withFallback(cached, cached, { clock, onFallback() {} });
}
