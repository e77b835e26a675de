import { concat, levelDb } from "#audio";
import {
  causeOf,
  LINE_RATE_HZ,
  type Perception,
  type Recognizer,
  SAMPLES_PER_MS,
  type Transcriber,
  VOICE_WINDOW,
  type VoiceDetector,
} from "#core";
import { ActivityMeter } from "./activity.ts";
import { LineSounds } from "./sounds/line.ts";
import { VoiceSounds } from "./sounds/voice.ts";
import { DEFAULT_TURN_LIMITS, type TurnLimits } from "./turns/patience.ts";
import { TurnTaker } from "./turns/turn-taker.ts";

/** Audio that has waited this long for voice activity is too old to answer, and is dropped. */
const MAX_BACKLOG_SAMPLES = 30 * LINE_RATE_HZ;

/** Perception made of a voice detector and a recogniser. */
export function perceptionOf(
  parts: { detector: VoiceDetector; recognizer: Recognizer; summarise?: Transcriber["summarise"] },
  limits: TurnLimits = DEFAULT_TURN_LIMITS,
): Perception {
  return (emit) => {
    const detector = parts.detector.open();
    const meter = new ActivityMeter();
    const line = new LineSounds(emit);
    const voice = new VoiceSounds(emit, parts.summarise);
    const recognition = voice.open(parts.recognizer, (result) => turns.recognized(result), fail);
    let backlog: Float32Array = new Float32Array();
    const backlogMs = () => backlog.length / SAMPLES_PER_MS;
    const turns = new TurnTaker(recognition, emit, limits, backlogMs);
    let working = false;
    let closed = false;

    function fail(cause: string): void {
      if (closed) return;
      turns.end();
      emit({ type: "fault", part: "perception", cause });
    }

    async function work(): Promise<void> {
      working = true;
      while (backlog.length >= VOICE_WINDOW && !closed) {
        const window = line.withoutTones(backlog.slice(0, VOICE_WINDOW));
        backlog = backlog.subarray(VOICE_WINDOW);
        try {
          const probability = await detector.score(window);
          if (closed) break;
          const level = levelDb(window);
          const activity = meter.label(probability, level);
          line.measure(level, activity);
          voice.hear(window, level, activity, line.hasMusic);
          turns.hear(window, activity);
        } catch (error) {
          fail(causeOf(error));
        }
      }
      working = false;
    }

    return {
      hear(samples) {
        backlog = concat([backlog, samples]).subarray(-MAX_BACKLOG_SAMPLES);
        if (!working) void work();
      },
      steer(context) {
        turns.expected = context.expected;
        recognition.steer(context);
      },
      backlogMs,
      flush: () => turns.end(),
      close() {
        closed = true;
        detector.close();
        recognition.close();
      },
    };
  };
}
