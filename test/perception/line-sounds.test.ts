import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { concat, readAudio } from "#audio";
import { LineSounds } from "#perception";
import { Augmenter, atLoudness, mixed, silence, throughMulaw, windowsOf } from "../../scripts/training/augment.ts";
import { tone } from "../audio/tone.ts";

const ASTERISK = "/usr/share/asterisk";
const ROWS = [697, 770, 852, 941];
const COLUMNS = [1209, 1336, 1477, 1633];

const read = async (path) => (await readAudio(`${ASTERISK}/${path}.wav`, 8000))[0];
const hiss = (seconds, db) => atLoudness(new Augmenter(1).hiss(seconds * 8000), db);

/** `parts` are pairs of a pitch and a level in dB. */
function chord(ms, ...parts) {
  const tones = parts.map(([hz, db]) => tone(hz, 8000, ms / 1000, Math.SQRT2 * 10 ** (db / 20)));
  return tones[0].map((_, i) => tones.reduce((sum, each) => sum + each[i], 0));
}

function heard(...parts) {
  const events = [];
  let atMs = 0;
  const line = new LineSounds((event) => events.push({ ...event, atMs }));
  for (const window of windowsOf(throughMulaw(concat([...parts, silence(0.3)])))) {
    atMs += 32;
    line.withoutTones(window);
  }
  return events;
}

const types = (...parts) => heard(...parts).map(({ type }) => type);
const keysIn = (...parts) =>
  heard(...parts)
    .map(({ type, key }) => key ?? type)
    .join("");

function allKeys({ ms = 40, gapMs = 40, tuning = 1, rowDb = -16, columnDb = -16 }) {
  const press = (row, column) => chord(ms, [row * tuning, rowDb], [column * tuning, columnDb]);
  return concat(ROWS.flatMap((row) => COLUMNS.flatMap((column) => [press(row, column), silence(gapMs / 1000)])));
}

describe("keys", () => {
  test.each([
    {},
    { ms: 100, gapMs: 100 },
    { ms: 250, gapMs: 50 },
    { tuning: 1.015 },
    { tuning: 0.985 },
    { columnDb: -24 },
    { rowDb: -20 },
    { rowDb: -36, columnDb: -36 },
  ])("are heard within the telephone's limits: %o", (limits) => {
    const keys = allKeys(limits);
    expect(keysIn(keys, keys)).toBe("123A456B789C*0#D".repeat(2));
  });

  test.each([{ ms: 23 }, { tuning: 1.035 }, { tuning: 0.965 }, { columnDb: -31 }, { rowDb: -56, columnDb: -56 }])(
    "are refused outside them: %o",
    (limits) => expect(keysIn(allKeys(limits))).toBe(""),
  );

  test("are heard 15 dB above noise", () => {
    expect(keysIn(mixed(allKeys({ ms: 60 }), hiss(2, -30), 15))).toBe("123A456B789C*0#D");
  });

  test("count twice across a pause, and once across a dropout", () => {
    const five = chord(60, [770, -16], [1336, -16]);
    expect(keysIn(five, silence(0.04), five)).toBe("55");
    expect(keysIn(five, silence(0.01), five)).toBe("5");
  });
});

describe("a beep", () => {
  test.each([440, 620, 850, 1000, 1400, 2000])("at %i Hz is reported as it ends, whatever its length", (hz) => {
    for (const ms of [120, 400, 1000]) {
      const events = heard(silence(1), chord(ms, [hz, -22]), silence(2));
      expect(events.map(({ type }) => type)).toEqual(["beep"]);
      expect(events[0].atMs - 1000 - ms).toSatisfy((lateMs) => lateMs > 0 && lateMs < 160);
    }
  });

  test("may be a square wave on a noisy line", () => {
    const square = chord(400, [700, -20], [2100, -30], [3500, -34]);
    expect(types(mixed(concat([silence(1), square, silence(1)]), hiss(1, -30), 20))).toEqual(["beep"]);
  });

  test.each([
    ["American ringing", 2000, 4000, [440, 480]],
    ["British ringing", 400, 200, [400, 450]],
    ["European ringing", 1000, 4000, [425]],
    ["French ringing", 1500, 3500, [440]],
    ["an American busy signal", 500, 500, [480, 620]],
    ["a European busy signal", 500, 500, [425]],
    ["a dial tone", 3000, 0, [350, 440]],
  ])("is not %s, and nor is music", (_, onMs, offMs, pitches) => {
    const cycle = [chord(onMs, ...pitches.map((hz) => [hz, -22])), silence(offMs / 1000)];
    expect(types(...cycle, ...cycle, ...cycle, ...cycle)).toEqual([]);
  });

  test("is not a vowel that glides to a steady pitch", () => {
    const glide = [500, 510, 520, 530].map((hz) => chord(40, [hz, -20]));
    expect(types(silence(1), ...glide, chord(160, [545, -20]))).toEqual([]);
  });

  test("is not the three tones of a dead number", () => {
    expect(types(chord(274, [914, -22]), chord(274, [1371, -22]), chord(380, [1777, -22]))).toEqual([]);
  });
});

describe("music", () => {
  const tune = concat([523, 659, 784, 659, 587, 698, 880, 698].map((hz) => chord(300, [hz, -24], [hz / 2, -27])));

  test("is reported once, within 3 s, and closed when it stops", () => {
    const events = heard(tune, tune, tune, silence(5));
    expect(events).toMatchObject([{ type: "music" }, { type: "background_end", of: "music" }]);
    expect(events[0].atMs).toBeLessThan(3000);
    expect(events[1].atMs - 7200).toSatisfy((lateMs) => lateMs > 0 && lateMs < 4000);
  });

  test("is not hiss or a hum", () => {
    expect(types(hiss(10, -25))).toEqual([]);
    expect(types(chord(10_000, [120, -30], [180, -34], [300, -36], [420, -40]))).toEqual([]);
  });

  test("is still heard after samples that are not numbers", () => {
    const events = [];
    const line = new LineSounds(({ type }) => events.push(type));
    const audio = concat([new Float32Array(4000).fill(Number.NaN), tune, tune, tune]);
    for (const window of windowsOf(audio)) line.withoutTones(window);
    expect(events).toEqual(["music"]);
  });
});

describe.skipIf(!existsSync(`${ASTERISK}/moh`) || !existsSync(`${ASTERISK}/sounds/en`))("Asterisk's recordings", () => {
  test("a minute of prompts holds no music, beep or key", async () => {
    expect(types(await read("sounds/en/demo-instruct"))).toEqual([]);
  });

  test("the voicemail beep follows its prompt", async () => {
    expect(types(await read("sounds/en/vm-intro"), await read("sounds/en/beep"))).toEqual(["beep"]);
  });

  test.each(["macroform-cold_day", "manolo_camp-morning_coffee", "reno_project-system"])(
    "%s is music within 3 s, alone or under an announcement",
    async (track) => {
      const music = (await read(`moh/${track}`)).subarray(50 * 8000, 53 * 8000);
      const words = (await read("sounds/en/demo-instruct")).subarray(0, music.length);
      for (const audio of [music, mixed(words, music, 10)]) {
        expect(heard(audio)).toContainEqual({ type: "music", atMs: expect.toSatisfy((atMs) => atMs <= 3000) });
      }
    },
  );
});
