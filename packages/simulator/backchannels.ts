import type { FarEnd } from "./far-end.ts";
import { FRAME_MS } from "./levels.ts";
import type { Line } from "./prompter.ts";
import { seeded } from "./random.ts";

export interface Backchannels {
  lines: readonly Line[];
  /** On average, after this much of the agent's speech. */
  everyMs: number;
  seed: number;
}

/** Makes the far end show attention while the agent speaks, for the rest of the call. */
export function murmur(farEnd: FarEnd, { lines, everyMs, seed }: Backchannels, speak: (line: Line) => void): void {
  const random = seeded(seed);
  const nextMs = () => everyMs * (0.75 + random() / 2);
  let leftMs = nextMs();
  farEnd.on("audio", () => {
    if (farEnd.isSpeaking) leftMs = nextMs();
    else if (farEnd.isPlaying) leftMs -= FRAME_MS;
    const line = leftMs <= 0 && lines[Math.floor(random() * lines.length)];
    if (line) speak(line);
  });
}
