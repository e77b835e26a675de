import { levelDb } from "#audio";
import { causeOf, type Perception, type Recognizer, SAMPLES_PER_MS, VOICE_WINDOW, type VoiceDetector } from "#core";
import { ActivityMeter } from "./activity.ts";
import { LineSounds } from "./sounds/line.ts";
import { type Summarise, VoiceSounds } from "./sounds/voice.ts";
import { DEFAULT_TURN_LIMITS, type TurnLimits } from "./turns/patience.ts";
import { TurnTaker } from "./turns/turn-taker.ts";
import { Windows } from "./windows.ts";

/** Perception made of a voice detector and a recogniser. */
export function perceptionOf(
  parts: { detector: VoiceDetector; recognizer: Recognizer; summarise?: Summarise },
  limits: TurnLimits = DEFAULT_TURN_LIMITS,
): Perception {
  return (emit) => {
    const detector = parts.detector.open();
    const meter = new ActivityMeter();
    const line = new LineSounds(emit);
    const voice = new VoiceSounds(emit, parts.summarise);
    const recognition = voice.open(parts.recognizer, (result) => turns.recognized(result), fail);
    const backlog = new Windows();
    const backlogMs = () => backlog.samples / SAMPLES_PER_MS;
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
      for (let heard = backlog.whole.shift(); heard && !closed; heard = backlog.whole.shift()) {
        const window = line.withoutTones(heard);
        try {
          const probability = await detector.score(window, backlog.whole);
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
        backlog.add(samples);
        if (!working && backlog.samples >= VOICE_WINDOW) void work();
      },
      steer(context) {
        turns.context = context;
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
