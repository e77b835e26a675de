import type { AnsweredBy } from "../errand.ts";
import { cuesIn, DECISIVE, mailboxIn } from "./cues.ts";

/** What is known of the far end when it stops speaking. */
export interface Hearing {
  party: AnsweredBy | undefined;
  /** A person has replied to the agent, and has not said that they are handing the call on. */
  conversing: boolean;
  /** All that has been said since the agent last acted, and the last turn of it. */
  words: string;
  latest: string;
  music: boolean;
  /** A beep has come since the words. */
  beep: boolean;
  /** A beep has come at any time, or the agent has begun its message. */
  recording: boolean;
  /** The same words were heard earlier on hold. */
  repeated: boolean;
}

/** Who is there, if the line then stays quiet for `quietMs`. */
export interface Guess {
  party: AnsweredBy;
  quietMs: number;
}

/** The less the words show, the longer a recording gets to go on. Its pauses are mostly under a second. */
const QUIET_MS = { asked: 400, greeted: 950, plain: 1400, doubtful: 2500, musicEnd: 3200 };

const person = (quietMs: number): Guess => ({ party: "person", quietMs });

function onHold({ latest, music, repeated }: Hearing): Guess {
  const { greets, introduces } = cuesIn(latest);
  // Songs say "hello" too, so the music gets the time to be heard to stop.
  if (greets) return person(music ? QUIET_MS.doubtful : QUIET_MS.greeted);
  if (music || repeated) return { party: "hold", quietMs: QUIET_MS.musicEnd };
  return person(introduces || latest.endsWith("?") ? QUIET_MS.plain : QUIET_MS.doubtful);
}

/** Words outweigh timing: a long greeting may be a person's, and a short one a machine's. */
export function guessOf(hearing: Hearing): Guess {
  const { party, conversing, words, latest, music, beep } = hearing;
  const cues = cuesIn(words);
  const last = cuesIn(latest);
  const stay: Guess = { party: party ?? "person", quietMs: 0 };

  if (conversing) {
    // People speak of voicemail, holding and keys too.
    const isRecording =
      !cues.serves &&
      (cues.machine === "voicemail"
        ? beep && cues.weight >= DECISIVE
        : cues.weight > 2 * DECISIVE || (music && cues.weight >= DECISIVE));
    return isRecording ? { party: cues.machine, quietMs: 0 } : stay;
  }
  if (last.serves && (cues.serves || party !== undefined)) return person(QUIET_MS.asked);
  const picksUp = last.greets || /\bhello\W*$/i.test(latest) || (hearing.recording && !beep && last.weight === 0);
  if (party === "voicemail" && picksUp) return person(QUIET_MS.asked);
  // A mailbox offers keys too, and its beep settles the matter.
  if (beep && cues.machine !== "screener" && mailboxIn(words) === "open") return { party: "voicemail", quietMs: 0 };
  if (cues.weight >= DECISIVE) {
    const isAside = party === "hold" && cues.machine === "menu" && cues.options === 1 && cues.weight === DECISIVE;
    return { party: isAside ? "hold" : cues.machine, quietMs: 0 };
  }
  if (party === "voicemail") return stay;
  const hasAnswered = party === undefined || party === "person";
  // Recorded lines beep under people too, who say hello and wait.
  if (beep && !cues.greets && (hasAnswered || cues.machine === "voicemail")) return { party: "voicemail", quietMs: 0 };
  if (party === "hold" || (music && party !== "person")) return onHold(hearing);
  if (party === "person") return stay;
  if (last.greets) return person(QUIET_MS.greeted);
  if (party === "menu" && !last.introduces && !latest.endsWith("?")) return stay;
  return person(cues.preamble || cues.weight > 0 ? QUIET_MS.doubtful : QUIET_MS.plain);
}
