import { progressOf } from "#language";
import { featuresOf, type Head, OVER, WAITS_MS } from "#perception";
import { fit } from "./fit.ts";
import type { PausedTurn } from "./turns-pauses.ts";

/** Learns from the voice alone, so any speech with pauses in it will do. */
export function fitVoice(turns: readonly PausedTurn[]): Head {
  const examples = turns
    .flatMap(({ pauses }) => pauses)
    .flatMap(({ ending, lastedMs }) =>
      ending ? { features: ending, label: lastedMs < Infinity ? "more" : OVER } : [],
    );
  return fit(examples, { decay: 0.02, batch: 256 });
}

/** Pauses that a rule decides are left out, and so are those shorter or longer than any wait. */
export function fitPause(turns: readonly PausedTurn[], voice: Head): Head {
  const examples = turns
    .flatMap(({ pauses }) => pauses)
    .filter(({ text, expected }) => text && progressOf(text, expected) !== "incomplete")
    .flatMap((pause) => {
      const outlasting = WAITS_MS.findIndex((waitMs) => waitMs > pause.lastedMs);
      if (pause.lastedMs < Infinity && outlasting <= 0) return [];
      return { features: featuresOf(pause, voice), label: `${WAITS_MS[outlasting] ?? OVER}` };
    });
  return fit(examples, { decay: 0.06, batch: 256, steps: 600, rate: 0.05 });
}
