import type { Context } from "#core";

export interface RecognizerEndpoint {
  url: string;
  model: string;
  /** As the service names it. */
  language: string;
  key?: string;
}

/** The words of one phrase, which is the audio between two flushes. Phrases are numbered from 0. */
export interface Words {
  phrase: number;
  text: string;
  isFinal: boolean;
  /** From 0 to 1, if the service says: for the whole, and for its least sure word. */
  confidence?: { whole: number; least: number };
}

/** What a session can do. Messages go to the service in order, whether or not it has connected yet. */
export interface Channel {
  send(message: object | Uint8Array): void;
  words(words: Words): void;
}

/** One connection to a hosted recogniser, reduced to its protocol. */
export interface Session {
  url: URL;
  /** The word before the key in the `Authorization` header. */
  scheme: string;
  /** What keeps a connection open while no audio is sent, if it needs that. */
  keepAlive?: object;
  audio(samples: Float32Array): void;
  /** Ends the phrase, and asks for its final words. */
  flush(): void;
  steer(context: Context): void;
  /** It throws if the message reports a failure, or is not understood. */
  receive(data: unknown): void;
}

export interface RecognitionService {
  name: string;
  start(endpoint: RecognizerEndpoint, context: Context, channel: Channel): Session;
}

const MAX_RECENT = 10;
const MAX_TERM_BYTES = 60;
/** Deepgram stops transcribing, with no error, past 500 tokens of terms. Even rare names take two bytes a token. */
const MAX_BYTES = 900;

/** The terms to listen for, as many as fit, the likeliest first. */
export function termsOf({ expected, vocabulary, recent }: Context): string[] {
  const all = [
    ...(expected.options ?? []).map(({ value }) => value),
    ...recent.slice(-MAX_RECENT).reverse(),
    ...vocabulary,
  ];
  // OpenAI refuses a whole request for one angle bracket or line break.
  const terms = new Set(all.map((term) => term.replace(/[<>\s]+/g, " ").trim()));
  let bytes = 0;
  return [...terms].filter((term) => {
    const size = Buffer.byteLength(term);
    if (size === 0 || size > MAX_TERM_BYTES) return false;
    bytes += size + 2;
    return bytes <= MAX_BYTES;
  });
}
