import { type Cancel, type Clock, SAMPLES_PER_MS } from "#core";
import { Playback } from "../playback.ts";
import type { Outlet } from "../stream.ts";

const FRAME_MS = 20;
/** After a stall, a longer burst than this would overrun the phone's jitter buffer. */
const MAX_CATCH_UP_MS = 100;

/** The play-out buffer for a carrier that has none: audio goes out as it is due, and marks return as it passes them. */
export function paced(
  clock: Clock,
  { play, marked }: { play(frame: Float32Array): void; marked(name: string): void },
): Outlet & { stop(): void } {
  // As from any other carrier, a mark never returns inside the call that sent it.
  const playback = new Playback((name) => queueMicrotask(() => marked(name)));
  let dueMs = -Infinity;
  let cancelTick: Cancel | undefined;
  let isStopped = false;

  function schedule(earliestMs: number): void {
    dueMs = Math.max(dueMs, earliestMs);
    cancelTick = clock.after(dueMs - clock.nowMs(), tick);
  }

  function tick(): void {
    cancelTick = undefined;
    if (playback.isEmpty) return;
    play(playback.play(FRAME_MS * SAMPLES_PER_MS));
    dueMs += FRAME_MS;
    schedule(clock.nowMs() - MAX_CATCH_UP_MS);
  }

  return {
    send(samples) {
      if (isStopped) return;
      playback.add(samples);
      if (!cancelTick) schedule(clock.nowMs());
    },
    mark: (name) => playback.add(name),
    clear: () => playback.clear(),
    stop() {
      isStopped = true;
      cancelTick?.();
    },
  };
}
