// A whole call on a virtual clock: the real loop, playout, turn taking and thinker, with fakes for the models.
import { concat } from "#audio";
import {
  Call,
  DEFAULT_CALL_LIMITS,
  DEFAULT_PHRASES,
  historyOf,
  SAMPLES_PER_MS,
  sleep,
  VirtualClock,
  withErrand,
  withoutSecrets,
} from "#core";
import { ENGLISH_REPLIES } from "#language";
import { clipRecognizer, perceptionOf } from "#perception";
import { Playback, scenarioSchema, scriptedModel } from "#simulator";
import { modelThinker, withDeadlines } from "#thinker";
import { keepCall } from "../../packages/runtime/records/keeping.ts";
import { Ear, fakeDetector, fakeTranscriber, fakeVoice, Lexicon } from "./fake-speech.ts";

const FRAME = 160;

export const CALL_INFO = {
  callId: "c1",
  carrierId: "CA1",
  agent: "Test",
  from: "+14155550123",
  to: "+14155550100",
  vars: {},
  vocabulary: [],
  startedAt: "2027-03-01T17:00:00.000Z",
  timezone: "UTC",
};

function thinkerOf({ script = [{ say: "Very well." }], model, hasFallback = false, brief }, clock, requests) {
  const inner =
    model?.(clock) ?? scriptedModel(scenarioSchema.parse({ model: script, steps: [{ waitMs: 0 }] }).model, clock);
  const recorded = {
    stream(request, signal) {
      requests.push({ ...request, signal });
      return inner.stream(request, signal);
    },
  };
  const timed = withDeadlines(recorded, clock, { firstTokenMs: 10_000, stallMs: 2500 });
  return modelThinker([{ model: timed }], {
    instructions: "",
    phrases: DEFAULT_PHRASES,
    tools: [],
    findable: [],
    procedures: [],
    slowTokens: 500,
    hasFallback,
    ...brief?.(clock),
  });
}

export function fakeCall(options = {}) {
  const { greeting = "Hello?", tools = {}, playbackLateMs = 0, markLateMs = 0, hasFallback = false } = options;
  // `deliver` gives the frames that arrive as each one is spoken.
  const { notice, store, deliver = (frame) => [frame] } = options;
  const clock = new VirtualClock(new Date(CALL_INFO.startedAt));
  const lexicon = new Lexicon();
  const ear = new Ear(lexicon);
  const seen = {
    requests: [],
    toolRuns: [],
    clips: [],
    sent: [],
    audibleAtMs: [],
    clearsAtMs: [],
    hangUps: [],
    stored: [],
  };

  const playback = new Playback((name) => {
    if (markLateMs === 0) queueMicrotask(() => events.marked(name));
    else if (markLateMs < Infinity) clock.after(markLateMs, () => events.marked(name));
  });
  const arrive = (action) => (playbackLateMs > 0 ? clock.after(playbackLateMs, action) : action());
  let playing = new Float32Array();
  const line = {
    send(samples) {
      seen.sent.push({ ...lexicon.at(samples[0]), atMs: clock.nowMs(), logLength: seen.stored.length });
      arrive(() => playback.add(samples));
    },
    mark: (name) => arrive(() => playback.add(name)),
    clear() {
      seen.clearsAtMs.push(clock.nowMs());
      arrive(() => {
        playing = new Float32Array();
        ear.cut();
        playback.clear();
      });
    },
    ...options.line?.(clock),
    async hangUp({ fallback }) {
      seen.hangUps.push({ fallback, atMs: clock.nowMs() });
    },
  };

  const recognizer =
    options.recognizer?.(clock) ?? clipRecognizer(fakeTranscriber(lexicon, clock, seen.clips), options.crowd);
  const own = {
    greeting,
    notice,
    firstThinker: "model",
    isModelPlain: options.isModelPlain,
    policyOf: ({ name }) => ({ readOnly: false, ...tools[name] }),
    hasFallback,
    destinations: new Map(Object.entries(options.destinations ?? {})),
    fillers: options.fillers ?? true,
    phrases: DEFAULT_PHRASES,
    replies: ENGLISH_REPLIES,
    limits: { ...DEFAULT_CALL_LIMITS, ...options.limits },
  };
  const { assignment } = options;
  const errand = assignment && withoutSecrets(assignment.errand);
  const hasModel = Boolean(options.script ?? options.model ?? options.thinker);
  const rules = errand ? withErrand(own, errand, { hasModel, instructions: "" }) : own;
  const parts = {
    assignment,
    clock,
    perception: options.perception ?? perceptionOf({ detector: fakeDetector, recognizer }),
    voice: options.voice?.(lexicon, clock) ?? fakeVoice(lexicon, clock),
    thinkers: {
      model: options.thinker ?? thinkerOf(options, clock, seen.requests),
      errand: options.errandThinker?.(clock, hasModel),
    },
    playoutLimits: options.playoutLimits,
    tools: {
      async run({ name, args }, { signal, verified }) {
        seen.toolRuns.push({ name, args, verified, atMs: clock.nowMs() });
        const { afterMs = 0, run = () => "done" } = tools[name];
        await sleep(clock, afterMs, tools[name].ignoresCancel ? undefined : signal);
        return { status: "ok", value: await run(args) };
      },
    },
  };
  const info = { ...CALL_INFO, errand, ringBack: assignment?.ringBack };
  const onEvent = (event) => seen.stored.push(event);
  const keeping = { callId: info.callId, agent: { recording: notice && { notice } }, clock, store, onEvent };
  const { call, events } = keepCall({ ...keeping, consented: options.consented }, line, (line, { append, flush }) => {
    return new Call(info, rules, { ...parts, line, sink: { append, flush: options.flush ?? flush } });
  });

  let toSay = new Float32Array();
  let stopLine;
  const tick = () => {
    ear.hear(playing);
    playing = playback.play(FRAME);
    if (playing.some((value) => value !== 0)) seen.audibleAtMs.push(clock.nowMs());
    const frame = new Float32Array(FRAME);
    frame.set(toSay.subarray(0, FRAME));
    toSay = toSay.subarray(FRAME);
    stopLine = clock.after(20, tick);
    for (const each of deliver(frame)) events.audio(each);
  };
  tick();

  const until = async (isTime, limitMs = 30_000) => {
    for (const endMs = clock.nowMs() + limitMs; !isTime(); await clock.advance(20)) {
      if (clock.nowMs() > endMs) throw new Error(`Waited ${limitMs} ms in vain. Heard: ${ear.words.join(" ")}`);
    }
  };
  const play = (samples) => {
    toSay = samples;
    return clock.advance(samples.length / SAMPLES_PER_MS);
  };
  return {
    ...seen,
    call,
    clock,
    until,
    play,
    wait: (ms) => clock.advance(ms),
    /** Returns when the caller has finished. */
    say: (text, how) => play(concat(text.split(" ").map((word) => lexicon.samplesOf(word, how)))),
    cough: (ms) => play(lexicon.samplesOf("", { ms })),
    untilAudible() {
      const before = seen.audibleAtMs.length;
      return until(() => seen.audibleAtMs.length > before);
    },
    async untilQuiet() {
      await clock.advance(100);
      await until(() => call.isWaiting && playback.isEmpty);
      await clock.advance(100);
    },
    stopLine: () => stopLine(),
    heard: () => ear.words.join(" "),
    history: () => historyOf(call.log).entries,
    events: (type) => call.log.filter((event) => event.type === type),
  };
}

/** A call whose greeting has played. */
export async function answeredCall(options) {
  const call = fakeCall(options);
  await call.untilQuiet();
  return call;
}

/** Perception that reports only what the test tells it to. */
export function puppetPerception() {
  let emit;
  const perception = (onPercept) => {
    emit = onPercept;
    return { hear() {}, steer() {}, flush() {}, close() {} };
  };
  return { perception, perceive: (event) => emit(event) };
}
