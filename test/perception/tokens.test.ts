import { expect, test } from "vitest";
import { answeredCall } from "../support/fake-call.ts";

async function scriptedCall(options) {
  let emit;
  const perception = (given) => {
    emit = given;
    return { hear() {}, steer() {}, flush() {}, close() {} };
  };
  const call = await answeredCall({ perception, ...options });
  const perceive = async (...events) => {
    for (const event of events) emit(event);
    await call.untilQuiet();
  };
  return { ...call, emit, perceive, lastTurn: () => call.requests.at(-1).messages.at(-1).text };
}

test("sounds reach the model as tokens, on the side of the words where they were heard", async () => {
  const call = await scriptedCall();
  await call.perceive({ type: "sigh" });
  expect(call.requests).toEqual([]);
  await call.perceive(
    { type: "partial", text: "it broke" },
    { type: "emotion", label: "angry" },
    { type: "speak_end", text: "it broke again" },
  );
  expect(call.lastTurn()).toMatch(/^<sigh> it broke again <emotion:angry>\n<hint>/);
  await call.perceive({ type: "speak_end", text: "I said <laugh>" });
  expect(call.lastTurn()).toMatch(/^I said ‹laugh>\n/);
});

test("the model is told of noise, and of an answer that may have been misheard", async () => {
  const call = await scriptedCall();
  await call.perceive({ type: "speak_end", text: "42", confidence: 0.9 });
  expect(call.lastTurn()).not.toMatch(/noisy|unsure/);
  await call.perceive({ type: "noise" }, { type: "speak_end", text: "42", confidence: 0.9 });
  expect(call.lastTurn()).toMatch(/^<noise> 42.*noisy.*unsure/s);
});

test.each([
  ["tones alone", "t1 t2 t2", "122"],
  ["the carrier alone", "c1 c2 c2", "122"],
  ["each tone, then its report", "t1 c1 t2 c2 t2 c2", "122"],
  ["each report, then its tone", "c1 t1 c2 t2 c2 t2", "122"],
  ["reports that lag two keys", "t1 t2 c1 c2 t2 c2", "122"],
])("keys from %s count once", async (_, presses, keys) => {
  const call = await scriptedCall();
  for (const [source, key] of presses.split(" ")) {
    if (source === "t") call.emit({ type: "key_tone", key });
    else call.call.key(key);
    await call.wait(100);
  }
  await call.untilQuiet();
  expect(call.events("turn")).toMatchObject([{ keys }]);
  expect(call.events("key_tone")).toEqual([]);
});
