export interface VoiceEndpoint {
  url: string;
  /** The service's name for the voice. */
  id: string;
  model: string;
  /** An ISO 639 code, for any language but English. */
  language?: string;
  key?: string;
}

export interface Delivery {
  speed: number;
  emotion: string;
  style: string;
}

export interface TimedText {
  text: string;
  startMs: number;
  endMs: number;
}

/** Takes what a service sends for one request. Times count from the start of its audio. */
export interface Receiver {
  audio(samples: Float32Array): void;
  /** Words or single characters, in order. */
  times(pieces: readonly TimedText[]): void;
}

/** A hosted synthesiser, reduced to its protocol. */
export interface SpeechService {
  name: string;
  /** Resolves when all of the audio has come. Once the signal aborts, the receiver gets nothing more. */
  request(text: string, delivery: Delivery, receiver: Receiver, signal: AbortSignal): Promise<void>;
}

export function within(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** What the operator is told. A service that refuses a key may quote it. */
export function failureOf(service: string, cause: string, key: string | undefined): string {
  const shown = key ? cause.replaceAll(key, "[key]") : cause;
  return `${service} failed: ${shown.replace(/\.$/, "")}. "sealine doctor" tries its settings.`;
}
