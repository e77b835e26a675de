import { afterAll, describe, expect, test } from "vitest";
import { concat } from "#audio";
import { VirtualClock } from "#core";
import { classify, perceptionOf } from "#perception";
import { EmbeddedSpeech, hear } from "#runtime";
import emotionHead from "../../models/emotion.json" with { type: "json" };
import vocalHeads from "../../models/vocal-sounds.json" with { type: "json" };
import { Augmenter, atLoudness, mixed, silence, windowsOf } from "../../scripts/training/augment.ts";
import { syntheticSigh } from "../../scripts/training/breaths.ts";
import { tone } from "../audio/tone.ts";
import { fakeDetector } from "../support/fake-speech.ts";
import { say } from "../voice/say.ts";

const SOUNDS = ["laugh", "sigh", "cough", "beep", "music", "noise", "background_end", "emotion", "key_tone"];
const soundsIn = (events) => events.map(({ type }) => type).filter((type) => SOUNDS.includes(type));
const wordsIn = (events) => events.flatMap(({ type, text }) => (type === "speak_end" && text ? text : [])).join(" ");

describe("with the real models", async () => {
  const speech = new EmbeddedSpeech();
  afterAll(() => speech.close());
  const clock = new VirtualClock();
  const voice = await speech.voice(clock, "john");
  const spoken = async (text) => (await say(voice, text)).samples;

  async function heard(...parts) {
    const events = [];
    const audio = concat([silence(0.5), ...parts]);
    for await (const event of hear(speech, audio, { expected: { kind: "yes_no" } })) events.push(event);
    return events;
  }

  test.each([
    ["Yes.", /yes/i],
    ["No.", /no/i],
    ["Sure, that would be fine.", /would be fine/i],
  ])("%s keeps its words and gets no sound", async (text, words) => {
    const events = await heard(await spoken(text));
    expect(wordsIn(events)).toMatch(words);
    expect(soundsIn(events).filter((type) => type !== "emotion")).toEqual([]);
  });

  test("a sigh is a token and no words", async () => {
    const events = await heard(syntheticSigh(new Augmenter(99)));
    expect([soundsIn(events), wordsIn(events)]).toEqual([["sigh"], ""]);
  });

  test("keys, a beep and ringing open no turn", async () => {
    const pair = (low, high, seconds) => mixed(tone(low, 8000, seconds, 0.15), tone(high, 8000, seconds), 0);
    const parts = [pair(770, 1336, 0.1), pair(941, 1477, 0.25), tone(1000, 8000, 0.5, 0.2), pair(440, 480, 2)];
    expect(await heard(...parts.flatMap((part) => [part, silence(1)]))).toMatchObject([
      { type: "key_tone", key: "5" },
      { type: "key_tone", key: "#" },
      { type: "beep" },
    ]);
  });

  test("a loud background is reported and closed, and a faint one is not", async () => {
    const rush = new Augmenter(1).hiss(5 * 8000);
    expect(soundsIn(await heard(atLoudness(rush, -28)))).toEqual(["noise", "background_end"]);
    expect(soundsIn(await heard(atLoudness(rush, -50)))).toEqual([]);
  });
});

/** A summary that the shipped heads take for these labels. */
function summaryOf(sound, emotion = "neutral") {
  const summary = new Float32Array(emotionHead.layers[0][0].length - 1);
  const wanted =
    sound === "speech"
      ? [
          [vocalHeads.speech, sound],
          [emotionHead, emotion],
        ]
      : [
          [vocalHeads.speech, "sound"],
          [vocalHeads.kind, sound],
        ];
  for (let round = 0; round < 3000; round++) {
    const doubts = wanted.map(([head, label]) => {
      const errors = classify(head, summary).map((p, index) => Number(head.labels[index] === label) - p);
      for (const [index, row] of head.layers[0].entries()) {
        for (let i = 0; i < summary.length; i++) summary[i] += 0.05 * errors[index] * row[i];
      }
      return Math.max(...errors);
    });
    if (Math.max(...doubts) < 0.05) return summary;
  }
  throw new Error(`The heads never say ${sound} and ${emotion}.`);
}

describe("with a scripted recogniser", () => {
  /** Each phrase is a second of voice and a pause. `alone` is what the encoder makes of an episode. */
  async function call(phrases, alone) {
    const events = [];
    let phrase;
    let encoded = 0;
    const open = (emit) => ({
      hear() {},
      steer() {},
      reset() {},
      close() {},
      settle: () => emit({ confidence: 0.9, settled: true, ...phrase }),
    });
    const summarise = async () => {
      encoded++;
      return alone;
    };
    const listener = perceptionOf({ detector: fakeDetector, recognizer: { open }, summarise })((e) => events.push(e));
    for (phrase of phrases) {
      const audio = concat([new Float32Array(8192).fill(0.5), silence(phrase.pauseSeconds ?? 4)]);
      for (const window of windowsOf(audio)) {
        listener.hear(window);
        await new Promise(setImmediate);
      }
    }
    listener.close();
    return { events, encoded };
  }

  test.each([
    ["sneeze", []],
    ["throat", []],
    ["breath", []],
    ["cough", ["cough"]],
    ["laugh", ["laugh"]],
  ])('a %s that is heard as "Sure." gives no words', async (sound, tokens) => {
    const summary = summaryOf(sound);
    const { events } = await call([{ text: "Sure.", summary }], summary);
    expect(events.filter(({ text }) => text)).toEqual([]);
    expect(soundsIn(events)).toEqual(tokens);
  });

  test("an answer outlives the cough that follows it", async () => {
    const [speech, cough] = [summaryOf("speech"), summaryOf("cough")];
    const phrases = [
      { text: "Yes", summary: speech, pauseSeconds: 0.2 },
      { text: "Yes, huh", summary: cough },
    ];
    expect(wordsIn((await call(phrases, cough)).events)).toBe("Yes");
  });

  test("a whole sentence is never taken for made-up words", async () => {
    const [text, summary] = ["That is very funny indeed", summaryOf("laugh")];
    expect(wordsIn((await call([{ text, summary }], summary)).events)).toBe(text);
  });

  test("a laugh and an emotion come before the words that they belong with, and plain speech is encoded once", async () => {
    const { events, encoded } = await call([
      { text: "Ha", summary: summaryOf("laugh"), pauseSeconds: 0.2 },
      { text: "That is great.", summary: summaryOf("speech", "happy") },
    ]);
    const words = events.findIndex(({ text }) => text);
    expect(events.slice(words - 2, words)).toEqual([{ type: "laugh" }, { type: "emotion", label: "happy" }]);
    expect(encoded).toBe(0);
  });

  test("an emotion comes with words that are current, before they are settled", async () => {
    const phrase = { text: "That is great.", summary: summaryOf("speech", "happy"), settled: false };
    expect((await call([{ ...phrase, current: true }])).events).toContainEqual({ type: "emotion", label: "happy" });
    expect((await call([phrase])).events).not.toContainEqual({ type: "emotion", label: "happy" });
  });

  test("a fit of coughing gets one token, and a later cough another", async () => {
    const cough = { text: "", summary: summaryOf("cough") };
    const { events } = await call([{ ...cough, pauseSeconds: 0.6 }, cough, cough], cough.summary);
    expect(soundsIn(events)).toEqual(["cough", "cough"]);
  });

  test("a hosted recogniser, which gives no summary, keeps its words and still gets tokens", async () => {
    const { events } = await call([{ text: "This is not good enough." }], summaryOf("speech", "angry"));
    expect(wordsIn(events)).toBe("This is not good enough.");
    expect(events).toContainEqual({ type: "emotion", label: "angry" });
  });
});
