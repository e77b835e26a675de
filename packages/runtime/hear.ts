import { decodeMulaw, encodeMulaw } from "#audio";
import {
  type Context,
  type Fault,
  NO_CONTEXT,
  type Percept,
  SAMPLES_PER_MS,
  type Timed,
  VirtualClock,
  VOICE_WINDOW,
} from "#core";
import { answerIn, localTime, type Value } from "#language";
import { DEFAULT_TURN_LIMITS } from "#perception";
import type { Speech } from "./speech.ts";

/** The end of a turn has a `value` if its words hold one of the expected kind. */
export type Heard = Timed<Exclude<Percept, Fault>> & { value?: Value };

/** What perception makes of a recording, as if it came down a phone line. `atMs` is audio time. */
export async function* hear(
  speech: Pick<Speech, "perception">,
  recording: Float32Array,
  context: Partial<Context> = {},
): AsyncIterable<Heard> {
  const clock = new VirtualClock();
  const events: Heard[] = [];
  let heardSamples = 0;
  let fault: string | undefined;
  const today = localTime(new Date(), new Intl.DateTimeFormat().resolvedOptions().timeZone).date;
  const valueIn = (text: string) => answerIn(text, context.expected ?? NO_CONTEXT.expected, today);
  const listener = (await speech.perception(clock))((event) => {
    const atMs = heardSamples / SAMPLES_PER_MS;
    if (event.type === "fault") fault = event.cause;
    else events.push(event.type === "speak_end" ? { ...event, value: valueIn(event.text), atMs } : { ...event, atMs });
  });
  listener.steer({ ...NO_CONTEXT, ...context });
  // Silence follows the recording, so that its last turn ends as it would on a call.
  const totalSamples = recording.length + (DEFAULT_TURN_LIMITS.maxWaitMs + 500) * SAMPLES_PER_MS;
  try {
    while (heardSamples < totalSamples) {
      const window = new Float32Array(VOICE_WINDOW);
      window.set(recording.subarray(heardSamples, heardSamples + VOICE_WINDOW));
      heardSamples += VOICE_WINDOW;
      listener.hear(decodeMulaw(encodeMulaw(window)));
      await clock.advance(0);
      if (fault) throw new Error(`Perception failed: ${fault}`);
      yield* events.splice(0);
    }
  } finally {
    listener.close();
  }
}

/** The words of a recording. */
export async function transcribe(speech: Speech, recording: Float32Array, context?: Partial<Context>): Promise<string> {
  const turns: string[] = [];
  for await (const event of hear(speech, recording, context))
    if (event.type === "speak_end" && event.text) turns.push(event.text);
  return turns.join(" ");
}
