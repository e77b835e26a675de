import { mkdir, mkdtemp, readdir, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { concat, decodeMulaw, encodeMulaw } from "#audio";
import { Inference, longs, openSession } from "#inference";
import { loadVoice } from "#voice";
import { loadTranscriber } from "../../packages/perception/recognition/moonshine.ts";
import { loadVoiceDetector } from "../../packages/perception/silero.ts";
import { loadEmbedder } from "../../packages/search/minilm.ts";
import { say } from "../voice/say.ts";

const SENTENCE = "I would like to book a table for Sunday evening.";

const inference = new Inference();
afterAll(() => inference.close());
const [voice, detector, transcriber, embedder] = await Promise.all([
  loadVoice(inference, "john"),
  loadVoiceDetector(inference),
  loadTranscriber(inference),
  loadEmbedder(inference),
]);

const silence = (seconds: number) => new Float32Array(8000 * seconds);
const overTheLine = (samples: Float32Array) => decodeMulaw(encodeMulaw(concat([silence(0.32), samples])));
const spoken = await say(voice, SENTENCE);
const speech = overTheLine(spoken.samples);

const hear = (samples: Float32Array, options = {}) =>
  transcriber.transcribe(samples, { withinMs: 0, voiced: true, signal: new AbortController().signal, ...options });
const plain = (text: string) => text.toLowerCase().replace(/[^a-z ]/g, "");

function killWorkers() {
  for (const pid of inference.workerPids()) process.kill(pid, "SIGKILL");
}

async function scores(samples: Float32Array, beforeWindow = (_: number) => {}) {
  const stream = detector.open();
  const all = [];
  for (let at = 0; at + 256 <= samples.length; at += 256) {
    beforeWindow(all.length);
    all.push(await stream.score(samples.subarray(at, at + 256)));
  }
  stream.close();
  return all;
}

const speechShare = (all: number[]) => all.filter((score) => score > 0.5).length / all.length;

describe("recognition", () => {
  test("FR-21: audio at the line's rate is converted for the model", async () => {
    const { text, confidence } = await hear(speech);
    expect(plain(text)).toBe(plain(SENTENCE));
    expect(confidence).toBeGreaterThan(0.7);
  });

  test("speech cut at a word's time holds the words up to there", async () => {
    const { text } = await hear(overTheLine(spoken.samples.subarray(0, spoken.words[6].endMs * 8)));
    expect(plain(text)).toBe("i would like to book a table");
  });

  test.each(["I would like to book a", "I wood like to book a cable for Sunday", "Nothing of the kind. 你好"])(
    "the draft %j does not change the result",
    async (draft) => {
      const { text, confidence } = await hear(speech);
      expect(await hear(speech, { draft })).toMatchObject({ text, confidence: expect.closeTo(confidence, 1) });
    },
  );

  test("silence gives no words, and words forced out of it are distrusted", async () => {
    for (const seconds of [0, 0.01, 2]) expect((await hear(silence(seconds), { voiced: false })).text).toBe("");
    expect((await hear(silence(2))).confidence).toBeLessThan(0.4);
  });

  test("a clip may last 30 s and no longer", async () => {
    const long = concat(Array(12).fill(speech));
    expect(plain((await hear(long.subarray(0, 30 * 8000))).text)).toContain("book a table");
    await expect(hear(silence(31))).rejects.toThrow("too long");
  });

  test("a decode survives the death of its worker", async () => {
    const result = hear(concat([speech, speech]));
    await sleep(5);
    killWorkers();
    expect(plain((await result).text)).toContain(plain(SENTENCE));
  });
});

describe("voice activity", () => {
  test("tells speech from a hum", async () => {
    expect(speechShare(await scores(speech))).toBeGreaterThan(0.7);
    expect(speechShare(await scores(silence(2).map((_, i) => 0.1 * Math.sin(i / 20))))).toBe(0);
  });

  test("calls that are scored together do not affect each other", async () => {
    const clips = [0, 900, 3000, 5000, 7000].map((from) => speech.subarray(from));
    const together = await Promise.all(clips.map((clip) => scores(clip)));
    for (const [i, clip] of clips.entries()) {
      expect(together[i]).toEqual((await scores(clip)).map((score) => expect.closeTo(score, 3)));
    }
  });

  test("windows that are announced early score the same, whether or not they then come", async () => {
    const call = concat([speech, silence(3), speech.with(5000, Number.NaN)]);
    const windows = Array.from({ length: call.length >> 8 }, (_, i) => call.subarray(256 * i, 256 * (i + 1)));
    const early = async (ahead: number) => {
      const stream = detector.open();
      const announced = windows.map((window, i) => (i % 13 === 0 ? silence(0.032) : window));
      const all = [];
      for (const [i, window] of windows.entries())
        all.push(await stream.score(window, announced.slice(i + 1, i + ahead)));
      stream.close();
      return all;
    };
    const expected = (await scores(call)).map((score) => expect.closeTo(score, 3));
    expect(await Promise.all([2, 50, 1, 5].map(early))).toEqual(Array(4).fill(expected));
  });

  test("the rebuilt graph scores as the published one does", async () => {
    const published = await openSession((await inference.files("silero-vad-v6")).graph.path, 1);
    const padded = concat([new Float32Array(32), speech]);
    let state = { data: new Float32Array(256), dims: [2, 1, 128] };
    for (const [i, score] of (await scores(speech)).entries()) {
      const input = { data: padded.slice(256 * i, 256 * i + 288), dims: [1, 288] };
      const { output, stateN } = await published.run({ input, state, sr: longs([8000], []) });
      state = stateN;
      expect(score).toBeCloseTo(output.data[0], 3);
    }
  });

  test("a call's state outlives the worker", async () => {
    expect(await scores(speech, (window) => window === 30 && killWorkers())).toEqual(await scores(speech));
  });

  test("faint speech is still noticed after two minutes of a loud call", async () => {
    const faint = speech.map((sample) => sample / 30);
    const earlier = concat(Array(30).fill(concat([speech, silence(4)]).subarray(0, 4 * 8000)));
    const late = (await scores(concat([earlier, faint]))).slice(earlier.length / 256);
    expect(speechShare(late)).toBeGreaterThan(0.85 * speechShare(await scores(faint)));
  });

  test("a sample that is not a number does not deafen the call", async () => {
    expect(speechShare(await scores(speech.with(100, Number.NaN)))).toBeGreaterThan(0.7);
  });

  test("a window of the wrong size is refused", async () => {
    const stream = detector.open();
    await expect(stream.score(new Float32Array(512))).rejects.toThrow("256 samples");
    stream.close();
  });
});

describe("embedding", () => {
  const similarity = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, i) => sum + value * b[i], 0);

  test("texts that mean the same lie close together", async () => {
    const [asked, same, other] = await embedder.embed([
      "I want to see a doctor",
      "book a medical appointment",
      "my card was stolen",
    ]);
    expect(similarity(asked, same)).toBeGreaterThan(similarity(asked, other) + 0.3);
  });

  test("any text gives a unit vector", async () => {
    const vectors = await embedder.embed(["", "🙂", "many words ".repeat(50_000)]);
    expect(vectors.map((vector) => similarity(vector, vector))).toEqual(Array(3).fill(expect.closeTo(1, 4)));
    expect(await embedder.embed([])).toEqual([]);
  });
});

describe("derived graphs", () => {
  /** A folder with only the downloaded files of one voice. */
  async function modelsFolder() {
    const modelsDir = await mkdtemp(join(tmpdir(), "sealine-derived-"));
    onTestFinished(() => rm(modelsDir, { recursive: true }));
    await mkdir(join(modelsDir, "piper-john"));
    for (const { path } of Object.values(await inference.files("piper-john"))) {
      await symlink(path, join(modelsDir, "piper-john", basename(path)));
    }
    const speak = async () => {
      const own = new Inference({ modelsDir });
      onTestFinished(() => own.close());
      return (await say(await loadVoice(own, "john"), SENTENCE)).words;
    };
    return { derived: join(modelsDir, "piper-john", "derived"), speak };
  }

  test("are built in memory where they cannot be saved", async () => {
    const { derived, speak } = await modelsFolder();
    await writeFile(derived, "a file in the way");
    expect(await speak()).toEqual(spoken.words);
  });

  test("are reused, and built again when damaged", async () => {
    const { derived, speak } = await modelsFolder();
    await speak();
    const [damaged, intact] = (await readdir(derived)).map((name) => join(derived, name));
    const before = await stat(intact);
    await writeFile(damaged, "damaged");
    expect(await speak()).toEqual(spoken.words);
    expect((await stat(damaged)).size).toBeGreaterThan(1e6);
    expect((await stat(intact)).mtimeMs).toBe(before.mtimeMs);
  });
});
