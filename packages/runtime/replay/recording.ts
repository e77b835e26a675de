import { concat, readAudio } from "#audio";
import { LINE_RATE_HZ, SAMPLES_PER_MS, type Transcriber, type VoiceDetector } from "#core";
import { isBackchannel } from "#language";
import { loadTranscriber, loadVoiceDetector } from "#perception";
import type { EmbeddedSpeech } from "../speech.ts";
import type { Line } from "./account.ts";
import type { FarSide, FarTurn, Span } from "./far-side.ts";
import { ambienceOf, cutOf, stretchesOf } from "./stretches.ts";
import { onsetsOf, type TimedTurn, timed } from "./timing.ts";
import { twoVoicesOf } from "./two-voices.ts";

/** Played around the speech, so that no soft edge of a word is lost. */
const MARGIN_MS = 300;
/** Only so short a stretch is recognised to see whether it is a mere "okay". */
const MAX_ACKNOWLEDGEMENT_MS = 1000;
/** With no other side to go by, a pause this long ends a turn. */
const LONE_TURN_GAP_MS = 2000;
const MAX_CLIP_MS = 28_000;

export interface RecordingOptions {
  /** The far side's, from 0. */
  channel?: number;
  /** For one channel with both voices: when the far side speaks, or whether its voice is the first or the second. */
  farSpans?: readonly Span[] | "first" | "second";
}

export interface Recording {
  farSide: FarSide;
  durationMs: number;
  /** The turns as they were answered then. It is absent when the recording has no other side. */
  original?: TimedTurn[];
  /** The two sides were told apart by their voices, which may have gone wrong. */
  isGuessed: boolean;
  /** What a recogniser makes of both sides. */
  lines(): Promise<Line[]>;
}

interface Stretch extends Span {
  words(): Promise<string>;
}

function recognisable(samples: Float32Array, span: Span, transcriber: Transcriber): Stretch {
  const recognise = async () => {
    const texts: string[] = [];
    for (let startMs = span.startMs; startMs < span.endMs; startMs += MAX_CLIP_MS) {
      const endMs = Math.min(span.endMs, startMs + MAX_CLIP_MS);
      const clip = cutOf(samples, { startMs: startMs - MARGIN_MS, endMs: endMs + MARGIN_MS });
      const options = { withinMs: 0, voiced: false, speechMs: endMs - startMs, signal: new AbortController().signal };
      texts.push((await transcriber.transcribe(clip, options)).text);
    }
    return texts.join(" ").trim();
  };
  let words: Promise<string> | undefined;
  return { ...span, words: () => (words ??= recognise()) };
}

const isIn = (inner: Span) => (outer: Span) => outer.startMs <= inner.startMs && inner.endMs <= outer.endMs;
const liesBetween = (before: Span, after: Span) => (span: Span) =>
  span.endMs > before.endMs && span.startMs < after.startMs;

async function withoutAcknowledgements(stretches: Stretch[], mayBeOne: (span: Span) => boolean): Promise<Stretch[]> {
  const isOne = async (stretch: Stretch) =>
    stretch.endMs - stretch.startMs <= MAX_ACKNOWLEDGEMENT_MS &&
    mayBeOne(stretch) &&
    isBackchannel(await stretch.words());
  const verdicts = await Promise.all(stretches.map(isOne));
  return stretches.filter((_, index) => !verdicts[index]);
}

/** The speaker's own pauses stay as they were. The time that they spent waiting for an "okay" is cut out. */
function turnOf(samples: Float32Array, stretches: [Stretch, ...Stretch[]], others: readonly Span[]): FarTurn {
  const [{ startMs }] = stretches;
  const pieces: Span[] = [];
  for (const [index, stretch] of stretches.entries()) {
    const [before, last] = [stretches[index - 1], pieces.at(-1)];
    const okay = before && others.findLast(liesBetween(before, stretch));
    const fromMs = Math.min(okay?.endMs ?? Infinity, stretch.startMs - MARGIN_MS);
    if (last && (!okay || fromMs <= last.endMs)) last.endMs = stretch.endMs + MARGIN_MS;
    else pieces.push({ startMs: Math.max(0, fromMs), endMs: stretch.endMs + MARGIN_MS });
  }
  const endMs = stretches.at(-1)?.endMs ?? startMs;
  const sound = {
    samples: concat(pieces.map((piece) => cutOf(samples, piece))),
    leadMs: Math.min(MARGIN_MS, startMs),
    tailMs: Math.min(MARGIN_MS, samples.length / SAMPLES_PER_MS - endMs),
  };
  const words = async () => (await Promise.all(stretches.map((each) => each.words()))).join(" ").trim();
  return { startMs, endMs, sound, words };
}

/** The far side's channel, and the other side's if the recording keeps them apart. */
function channelsOf(file: string, channels: Float32Array[], channel: number): [Float32Array, Float32Array?] {
  const far = channels[channel];
  if (!far) throw new Error(`${file} has no channel ${channel}. It has ${channels.length}, counted from 0.`);
  const other = channels[channel === 0 ? 1 : 0];
  // A mono recording is often saved as two equal channels.
  return other?.some((sample, index) => Math.abs(sample - (far[index] ?? 0)) > 1e-3) ? [far, other] : [far];
}

/** Makes two channels of one that has both voices. */
async function parted(both: Float32Array, given: NonNullable<RecordingOptions["farSpans"]>, detector: VoiceDetector) {
  const widened = ({ startMs, endMs }: Span) => ({ startMs: startMs - MARGIN_MS / 2, endMs: endMs + MARGIN_MS / 2 });
  const spans =
    typeof given === "string"
      ? twoVoicesOf(both, await stretchesOf(both, detector))[given === "first" ? 0 : 1].map(widened)
      : given;
  const [far, other] = [new Float32Array(both.length), both.slice()];
  for (const span of spans) {
    cutOf(far, span).set(cutOf(both, span));
    cutOf(other, span).fill(0);
  }
  return [far, other] as const;
}

/** Reads an audio file, and finds the far side's turns in it. A turn ends where the other side says something. */
export async function loadRecording(
  file: string,
  { inference }: Pick<EmbeddedSpeech, "inference">,
  options: RecordingOptions = {},
): Promise<Recording> {
  const { channel = 0, farSpans } = options;
  const channels = channelsOf(file, await readAudio(file, LINE_RATE_HZ), channel);
  const [detector, transcriber] = await Promise.all([loadVoiceDetector(inference), loadTranscriber(inference)]);
  const isParted = farSpans !== undefined && !channels[1];
  const [far, other] = isParted ? await parted(channels[0], farSpans, detector) : channels;
  const speechIn = async (samples: Float32Array = new Float32Array()) =>
    (await stretchesOf(samples, detector)).map((span) => recognisable(samples, span, transcriber));
  const [said, heard] = await Promise.all([speechIn(far), speechIn(other)]);
  if (said.length === 0)
    throw new Error(`${file} has no speech ${isParted ? "of the far side" : `on channel ${channel}`}.`);

  const replies = await withoutAcknowledgements(heard, () => true);
  // An "mm-hm" in the middle of the other side's sentence would pass for an answer to ours.
  const meant = await withoutAcknowledgements(said, (span) => replies.some(isIn(span)));
  const groups: [Stretch, ...Stretch[]][] = [];
  for (const stretch of meant) {
    const before = groups.at(-1)?.at(-1);
    const goesOn =
      before &&
      (heard.length > 0
        ? !replies.some(liesBetween(before, stretch))
        : stretch.startMs - before.endMs < LONE_TURN_GAP_MS);
    if (goesOn) groups.at(-1)?.push(stretch);
    else groups.push([stretch]);
  }
  const turns = groups.map((group) => turnOf(far, group, heard));

  const linesOf = (who: Line["who"], spoken: readonly Pick<FarTurn, "startMs" | "words">[]) =>
    spoken.map(async ({ startMs, words }) => ({ who, atMs: Math.round(startMs), text: (await words?.()) ?? "" }));
  return {
    farSide: { turns, audio: far, ambience: ambienceOf(far, said) },
    durationMs: far.length / SAMPLES_PER_MS,
    original: heard.length > 0 ? timed(turns, onsetsOf(replies)) : undefined,
    isGuessed: isParted && typeof farSpans === "string",
    lines: async () =>
      (await Promise.all([...linesOf("caller", turns), ...linesOf("agent", heard)]))
        .filter(({ text }) => text)
        .sort((a, b) => a.atMs - b.atMs),
  };
}
