import { cuesIn } from "../errand/cues.ts";
import { optsOut } from "../errand/remarks.ts";
import type { Verdict } from "../errand.ts";
import { endFirmly } from "./ending.ts";
import type { FarEnd, Step } from "./state.ts";

const OPTED_OUT = "Understood. We won't call this number again. Goodbye.";

export function endErrand(step: Step, verdict: Verdict, lastWords?: string): void {
  step.effects.push({ type: "verdict", ...verdict });
  endFirmly(step, "completed", lastWords);
}

/** It holds whatever a thinker would make of it, and even if the line has already closed. */
export function heedOptOut(step: Step, far: FarEnd, text: string): void {
  const { state, effects } = step;
  if (far.optedOut || !optsOut(text)) return;
  // A menu offers opting out, and a song may ask to be left alone.
  if (cuesIn(text).options > 0 || (far.party === "hold" && far.music)) return;
  far.optedOut = true;
  const verdict: Verdict = { status: "opted_out", summary: "They asked not to be called again." };
  if (state.phase === "live") effects.push({ type: "turn", text, keys: "" });
  effects.push({ type: "opt_out" });
  if (far.party !== "person" && far.party !== "voicemail") {
    far.party = "person";
    effects.push({ type: "answered", by: "person" });
  }
  if (state.phase === "live") endErrand(step, verdict, OPTED_OUT);
  else effects.push({ type: "verdict", ...verdict });
}
