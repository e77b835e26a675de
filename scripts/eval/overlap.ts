import { join } from "node:path";
import { percentile, VirtualClock } from "#core";
import { type Speech, say } from "#runtime";
import { DEFAULT_VOICE, VOICES } from "#voice";
import { readClips } from "../clips.ts";
import { readCalls } from "../recordings.ts";
import { mapTurns } from "../training/turns-pauses.ts";
import { type Evaluate, type Figure, share } from "./figure.ts";
import { type Overlap, overlap, rehearsedVoice } from "./overlap-call.ts";

const MAX_ENDED = 0.05;
const STOP = { withinMs: 250, share: 0.95 };
/** One in this many of digits/ is played, so that it does not outweigh the rest. */
const DIGIT_STEP = 3;

const BACKCHANNELS = ["confirmation", "nod", "reflexion"];
/** Judged from the human transcript, apart from the rule that is being scored. */
const ACKNOWLEDGEMENT = /^(?:(?:yes|yeah|okay|alright|right|sure|mm|hmm|uh huh|hi|thank you|thanks)(?: |$))+$/;
const COMMANDS = ["Wait.", "No.", "Stop.", "Hold on.", "Sorry?"];

interface Sound {
  group: string;
  name: string;
  samples: Float32Array;
  /** Whether it asks for the floor. */
  meant: boolean;
}

async function commands(speech: Speech): Promise<Sound[]> {
  const sounds: Sound[] = [];
  for (const name of VOICES.filter((each) => each !== DEFAULT_VOICE)) {
    const voice = await speech.voice(new VirtualClock(), name);
    for (const text of COMMANDS) {
      const { samples } = await say(voice, text);
      sounds.push({ group: "synthetic commands", name: `${name} ${text}`, samples, meant: true });
    }
  }
  return sounds;
}

async function recordings(corpus: string): Promise<Sound[]> {
  const clipsOf = (folder: string) => readClips(join(corpus, folder));
  const turns = (await readCalls(join(corpus, "calls"))).flatMap(({ turns }) => turns);
  return [
    ...(await clipsOf("vocal")).map(({ label, audio, samples }) => {
      const group = BACKCHANNELS.includes(label) ? "backchannels" : "coughs, laughs and breaths";
      return { group, name: `${label} ${audio}`, samples, meant: false };
    }),
    ...(await clipsOf("events")).map(({ audio, samples }) => ({ group: "noise", name: audio, samples, meant: false })),
    ...turns.map(({ words, samples }) => {
      const meant = !ACKNOWLEDGEMENT.test(words);
      return { group: meant ? "callers' turns" : "backchannels", name: words, samples, meant };
    }),
    ...(await clipsOf("digits"))
      .filter((_, index) => index % DIGIT_STEP === 0)
      .map(({ audio, samples }) => ({ group: "lone digits", name: audio, samples, meant: true })),
  ];
}

type Trial = Sound & Overlap;

function figuresOf(what: string, trials: Trial[], counts: (trial: Trial) => boolean, goal?: Partial<Figure>): Figure[] {
  const measure = (some: Trial[]) => share(some.filter(counts).length, some.length);
  const groups = [...new Set(trials.map(({ group }) => group))];
  return [
    { what, measured: measure(trials), ...goal },
    ...groups.map((name) => ({ what: `  ${name}`, measured: measure(trials.filter(({ group }) => group === name)) })),
  ];
}

export const evaluate: Evaluate = async ({ corpus, speech, progress, show }) => {
  const sounds = [...(await recordings(corpus)), ...(await commands(speech))];
  const voice = await rehearsedVoice(speech);
  let done = 0;
  const play = async (sound: Sound) => ({ ...sound, ...(await overlap(speech, voice, sound.samples)) });
  const trials = await mapTurns(sounds, play, () => progress(++done, sounds.length));
  for (const { group, name, ended, stopMs, pausedMs, heard } of trials) {
    show([group, name, ended ? "ended" : "went on", `stop ${stopMs} ms`, `paused ${pausedMs} ms`, heard].join("\t"));
  }

  const meant = trials.filter((trial) => trial.meant);
  const idle = trials.filter((trial) => !trial.meant);
  const ends = ({ ended }: Trial) => ended;
  const stops = ({ stopMs }: Trial) => stopMs <= STOP.withinMs;
  const paused = idle.filter(({ ended, pausedMs }) => !ended && pausedMs > 0);
  const pausesMs = paused.map(({ pausedMs }) => pausedMs);
  return [
    ...figuresOf("Backchannels, coughs and noise that end the agent's speech", idle, ends, {
      target: `${100 * MAX_ENDED}% or less`,
      met: idle.filter(ends).length <= MAX_ENDED * idle.length,
    }),
    {
      what: "Those that only pause it",
      measured:
        `${share(paused.length, idle.length)}, for a median of ${percentile(pausesMs, 0.5)} ms, a 95th percentile of ` +
        `${percentile(pausesMs, 0.95)} ms and at most ${Math.max(...paused.map((each) => each.longestPauseMs))} ms at a stretch`,
    },
    ...figuresOf(`Interruptions that stop playback within ${STOP.withinMs} ms`, meant, stops, {
      target: `${100 * STOP.share}%`,
      met: meant.filter(stops).length >= STOP.share * meant.length,
    }),
    ...figuresOf("Interruptions that end the agent's speech", meant, ends),
  ];
};
