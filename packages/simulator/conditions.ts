import { levelDb } from "#audio";
import { echoLine } from "./echo.ts";
import type { Conditions } from "./far-end.ts";
import { FRAME_MS, FRAME_SAMPLES } from "./levels.ts";
import { seeded } from "./random.ts";
import type { Scenario } from "./scenario.ts";

/** A scenario's line. `background` is the sound of its `noise.clip`, and without one the noise is white. */
export function conditionsOf(
  { noise, echo, loss, jitterMs, seed }: Pick<Scenario, "noise" | "echo" | "loss" | "jitterMs" | "seed">,
  background?: Float32Array,
): Conditions | undefined {
  if (!noise && !echo && !loss && !jitterMs) return undefined;
  const [losses, delays] = [seeded(seed + 1), seeded(seed + 2)];
  // It is given each frame of the agent's one frame after that played.
  const path = echo ? { ...echo, delayMs: echo.delayMs - FRAME_MS } : { delayMs: 0, lossDb: Infinity };
  const line = echoLine({ ...path, noiseDb: background ? undefined : noise?.db }, seed);
  const gain = background && noise ? 10 ** ((noise.db - levelDb(background)) / 20) : 0;
  let at = 0;
  return {
    carry(said, heard) {
      const mixed = background
        ? said.map((sample) => sample + gain * (background[at++ % background.length] ?? 0))
        : said;
      const inbound = line(heard, mixed);
      return losses() < loss ? new Float32Array(FRAME_SAMPLES) : inbound;
    },
    lateMs: () => delays() * jitterMs,
  };
}
