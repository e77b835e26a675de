import { type CallEvent, waterfallOf } from "#core";
import type { FarSide, FarTurn } from "../replay/far-side.ts";
import { loggedSideOf } from "../replay/logged-side.ts";
import { cutOf } from "../replay/stretches.ts";

/**
 * A stored call's far side as the turns that the caller meant, each to come when the agent has finished. Where the
 * agent cut in, the two halves are one turn again, or no setting could be seen to do better.
 */
export function wholeTurnsOf(log: readonly CallEvent[], audio: Float32Array): FarSide {
  const { turns: logged, ambience } = loggedSideOf(log, audio);
  const takenAtMs = log.flatMap(({ type, atMs }) => (type === "turn" ? atMs : []));
  const cutAtMs = new Set(waterfallOf(log).flatMap(({ cutIn, speechEndMs }) => (cutIn ? speechEndMs : [])));
  const turns: FarTurn[] = [];
  for (const [index, { startMs, endMs, sound, acts }] of logged.entries()) {
    const nextMs = logged[index + 1]?.startMs ?? Infinity;
    if (!takenAtMs.some((atMs) => atMs >= startMs && atMs < nextMs)) continue;
    const last = turns.at(-1);
    if (last?.sound && sound && cutAtMs.has(last.endMs)) {
      const { leadMs } = last.sound;
      const samples = cutOf(audio, { startMs: last.startMs - leadMs, endMs: endMs + sound.tailMs });
      Object.assign(last, { endMs, sound: { samples, leadMs, tailMs: sound.tailMs } });
    } else {
      turns.push({ startMs, endMs, sound, acts: acts?.filter(({ type }) => type === "key") });
    }
  }
  return { turns, ambience };
}
