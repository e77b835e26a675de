import { levelDb } from "#audio";
import { SAMPLES_PER_MS, VOICE_WINDOW, type VoiceDetector, windowsIn } from "#core";
import { WINDOW_MS } from "#perception";
import { FRAME_SAMPLES, framesOf, speechSpan } from "#simulator";
import type { Span } from "./far-side.ts";

const VOICED = { on: 0.5, off: 0.3 };
/** The detector is spared what is quieter than this, and further than `CONTEXT_MS` from anything louder. */
const SILENT_DB = -60;
const CONTEXT_MS = 300;
/** A channel is judged in pieces side by side, because a batch of windows costs little more than one. */
const PIECE_MS = 15_000;
const PIECES_AT_ONCE = 16;
const WARM_UP_MS = 1000;
const MIN_PAUSE_MS = 400;
const MIN_SPEECH_MS = 150;
const AMBIENCE_MS = 500;

export function cutOf(samples: Float32Array, { startMs, endMs }: Span): Float32Array {
  return samples.subarray(Math.max(0, Math.round(startMs * SAMPLES_PER_MS)), Math.round(endMs * SAMPLES_PER_MS));
}

async function voicedWindows(samples: Float32Array, detector: VoiceDetector): Promise<boolean[]> {
  const windowAt = (index: number) => samples.subarray(index * VOICE_WINDOW, (index + 1) * VOICE_WINDOW);
  const count = Math.floor(samples.length / VOICE_WINDOW);
  const loud = Array.from({ length: count }, (_, index) => levelDb(windowAt(index)) > SILENT_DB);
  const voiced = loud.map(() => false);
  const [context, piece] = [windowsIn(CONTEXT_MS), windowsIn(PIECE_MS)];
  let next = 0;
  const judgePieces = async () => {
    while (next < count) {
      const from = next;
      next += piece;
      const stream = detector.open();
      let isVoiced = false;
      for (let index = Math.max(0, from - windowsIn(WARM_UP_MS)); index < Math.min(count, from + piece); index++) {
        const isNearSound = loud.slice(Math.max(0, index - context), index + context).includes(true);
        isVoiced = isNearSound && (await stream.score(windowAt(index))) >= VOICED[isVoiced ? "off" : "on"];
        if (index >= from) voiced[index] = isVoiced;
      }
      stream.close();
    }
  };
  await Promise.all(Array.from({ length: PIECES_AT_ONCE }, judgePieces));
  return voiced;
}

/** Voice activity lets go late, so the edges come from the level. */
export function trimmed(samples: Float32Array, span: Span): Span {
  const { first, last } = speechSpan(framesOf(cutOf(samples, span)));
  const msAt = (frame: number) => span.startMs + (Math.max(0, frame) * FRAME_SAMPLES) / SAMPLES_PER_MS;
  return { startMs: msAt(first), endMs: msAt(last) };
}

/** Where a channel holds speech. */
export async function stretchesOf(samples: Float32Array, detector: VoiceDetector): Promise<Span[]> {
  const spans: Span[] = [];
  for (const [index, isVoiced] of (await voicedWindows(samples, detector)).entries()) {
    if (!isVoiced) continue;
    const [startMs, last] = [index * WINDOW_MS, spans.at(-1)];
    if (last && startMs - last.endMs < MIN_PAUSE_MS) last.endMs = startMs + WINDOW_MS;
    else spans.push({ startMs, endMs: startMs + WINDOW_MS });
  }
  return spans.filter(({ startMs, endMs }) => endMs - startMs >= MIN_SPEECH_MS).map((span) => trimmed(samples, span));
}

/** A typical quiet moment of a channel, away from the speech. */
export function ambienceOf(samples: Float32Array, speech: readonly Span[]): Float32Array | undefined {
  const pieces = [...speech, { startMs: samples.length / SAMPLES_PER_MS }].flatMap(({ startMs: untilMs }, index) => {
    const fromMs = speech[index - 1]?.endMs ?? 0;
    return Array.from({ length: Math.floor((untilMs - fromMs) / AMBIENCE_MS) }, (_, piece) => {
      const startMs = fromMs + piece * AMBIENCE_MS;
      const cut = cutOf(samples, { startMs, endMs: startMs + AMBIENCE_MS });
      return { cut, level: levelDb(cut) };
    });
  });
  return pieces.sort((a, b) => a.level - b.level)[Math.floor(pieces.length / 4)]?.cut;
}
