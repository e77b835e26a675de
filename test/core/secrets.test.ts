import { expect, test } from "vitest";
import { expectationOf } from "#language";
import { answeredCall, puppetPerception } from "../support/fake-call.ts";

const CARD = "4539148803436467";
const GROUPS = ["four five three nine", "one four eight eight", "zero three four three", "six four six seven"];
const ANY_PART = /4539|1488|0343|6467|four five|five three|eight eight|three four|six four/;

/** Pays as soon as it sees a placeholder of the right length, and reads it back. */
const cashier = (length) => () => ({
  async *stream({ messages }) {
    const [, secret] =
      new RegExp(`(SECRET\\d+) \\(${length} digits`).exec(messages.map(({ text }) => text).join(" ")) ?? [];
    if (messages.at(-1).role === "tool") yield { type: "text", text: `Paid with ${secret} today.` };
    else if (secret) yield { type: "tool_call", name: "pay", args: { card: secret } };
    else yield { type: "text", text: "Go on." };
  },
});

const tools = { pay: { run: ({ card }) => ({ echo: `charged ${card}`, other: "4242 4242 4242 4242", total: 120 }) } };
const leaksOf = (call) =>
  JSON.stringify([call.stored.map((event) => ({ ...event, atMs: 0, waitMs: 0 })), call.requests]);

async function speak(call, lines, pauseMs) {
  for (const line of lines) {
    await call.say(line, { ms: 350 });
    await call.wait(pauseMs);
  }
}

test.each([
  ["in groups", "What is your card number?", (call) => speak(call, GROUPS, 1200)],
  ["in groups, each a turn of its own", "What is your card number?", (call) => speak(call, GROUPS, 4500)],
  ["after a false start", "What is your card number?", (call) => speak(call, [GROUPS[0], GROUPS.join(" ")], 4500)],
  ["announced", "How can I help?", (call) => speak(call, ["my card number is", ...GROUPS], 1200)],
  ["unannounced", "How can I help?", (call) => speak(call, GROUPS, 1200)],
  ["keyed", "Please enter your card number.", (call) => [...CARD].map((key) => call.call.key(key))],
  ["keyed unasked", "How can I help?", (call) => [...`${CARD}#`].map((key) => call.call.key(key))],
])("a card number %s reaches the tool whole, and no log or request", async (_, greeting, give) => {
  const call = await answeredCall({ greeting, model: cashier(16), tools });
  await give(call);
  await call.untilQuiet();
  expect(call.toolRuns).toMatchObject([{ args: { card: CARD } }]);
  expect(leaksOf(call)).not.toMatch(ANY_PART);
  expect(leaksOf(call)).not.toContain("4242");
  expect(call.events("tool_result")[0].result.value.total).toBe(120);
  expect(call.heard()).toContain("Paid with 4 5 3 9, 1 4 8 8, 0 3 4 3, 6 4 6 7 today.");
});

test("a card number with a wrong digit is flagged to the model, and still kept out", async () => {
  const call = await answeredCall({ greeting: "What is your card number?" });
  await speak(call, [...GROUPS.slice(0, 3), "six four six eight"], 600);
  await call.untilQuiet();
  expect(call.events("turn")).toMatchObject([
    { text: expect.stringMatching(/^SECRET\d+ \(16 digits, not a valid card\)$/) },
  ]);
  expect(leaksOf(call)).not.toMatch(ANY_PART);
});

test.each([
  ["What is your PIN?", "four five three nine"],
  ["How can I help?", "my PIN is four five three nine"],
])('after "%s", the PIN in "%s" is kept out too', async (greeting, words) => {
  const call = await answeredCall({ greeting, model: cashier(4), tools });
  await speak(call, [words], 0);
  await call.untilQuiet();
  expect(call.toolRuns).toMatchObject([{ args: { card: "4539" } }]);
  expect(leaksOf(call)).not.toMatch(ANY_PART);
});

test("after a PIN, a second try is a secret too, and the numbers of the errand are not", async () => {
  const call = await answeredCall({ greeting: "What is your PIN?", script: [{ say: "Go ahead." }] });
  const errand = "please send 500 dollars to the account that ends 9921 today";
  for (const line of ["4821 and I would like the 79 plan", "sorry it's 4822", errand]) {
    await call.say(line);
    await call.untilQuiet();
  }
  expect(call.events("turn").map(({ text }) => text.replace(/SECRET\d+/, "SECRET"))).toEqual([
    "SECRET (4 digits) and I would like the 79 plan",
    "sorry it's SECRET (4 digits)",
    errand,
  ]);
  expect(leaksOf(call)).not.toContain("482");
});

test.each([
  ["What is your phone number?", "four one five five five five zero one two three"],
  ["What are the last four digits of your card number?", "six four six seven"],
  ["How can I help?", "my order is four five three nine"],
])('after "%s", "%s" is no secret', async (greeting, words) => {
  const call = await answeredCall({ greeting });
  await speak(call, [words], 0);
  await call.untilQuiet();
  expect(call.events("turn")).toMatchObject([{ text: words }]);
});

test.each([
  ["And the security code?", true],
  ["I need your social security number.", true],
  ["Could you read me the number on your credit card?", true],
  ["Your PIN is changed. Is there anything else?", undefined],
  ["Shall I send you a new PIN?", undefined],
])('"%s" asks for a secret: %s', (question, secret) => {
  expect(expectationOf(question).secret).toBe(secret);
});

test("a secret that may have been misheard is not marked for reading back", async () => {
  const { perception, perceive } = puppetPerception();
  const call = await answeredCall({ greeting: "What is your PIN?", perception });
  perceive({ type: "speak_end", text: "4 5 3 9", confidence: 0.3 });
  await call.untilQuiet();
  perceive({ type: "speak_end", text: "Friday", confidence: 0.3 });
  expect(call.events("turn").map(({ unsure }) => unsure)).toEqual([undefined, true]);
});
