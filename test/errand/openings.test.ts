import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { readOpenings, tryOpening } from "../../scripts/openings/score.ts";
import { errandCall, speech } from "../support/errand-call.ts";

const openings = await readOpenings("development");

test("the development openings that are text are judged rightly in the end, and no person is given the message", async () => {
  const written = openings.filter(({ sounds }) => sounds.every(({ audio, musicMs }) => !audio || musicMs));
  const wrong = [];
  for (const { by, sounds } of written) {
    const call = errandCall({ errand: { voicemail: "The message." } });
    for (const { say, beepMs, musicMs, pauseMs } of sounds) {
      if (musicMs) call.sound("music");
      await (say ? call.utter(say) : call.wait(musicMs ?? pauseMs ?? 0));
      if (beepMs) call.sound("beep");
    }
    await call.wait(5000);
    const isMisled = by === "person" && call.events("utterance").some(({ text }) => text === "The message.");
    if (call.parties().at(-1) !== by || isMisled) wrong.push({ by, sounds, parties: call.parties() });
  }
  expect(written.length).toBeGreaterThan(90);
  expect(wrong).toEqual([]);
});

test.skipIf(!existsSync("/usr/share/asterisk/sounds/en"))(
  "a real voicemail prompt gets the message after its beep",
  async () => {
    const opening = openings.find(({ sounds }) => sounds[0].audio === "asterisk:vm-nobodyavail");
    const { verdict, gotMessage, delayMs } = await tryOpening(speech, opening);
    expect([verdict, gotMessage]).toEqual(["voicemail", true]);
    expect(delayMs).toBeGreaterThan(0);
    expect(delayMs).toBeLessThan(1500);
  },
  600_000,
);
