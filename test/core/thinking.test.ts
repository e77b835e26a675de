import { expect, test } from "vitest";
import { DEFAULT_PHRASES, tokensIn } from "#core";
import { RULES } from "../../packages/thinker/model/prompt.ts";
import { answeredCall } from "../support/fake-call.ts";

const thought = (tokens) => `<thought>${"hmm ".repeat(tokens)}</thought>`;
const texts = ({ messages }) =>
  messages.slice(3).map(({ role, text }) => `${role}: ${text.replace(/\n?<hint>.*/s, "")}`);

async function ask(call, words) {
  await call.say(words);
  await call.untilQuiet();
}

test("a thought that the caller cuts goes back in between their words", async () => {
  const script = [{ when: "Friday", say: "Friday it is." }, { say: `<thought>${"Which day? ".repeat(100)}</thought>` }];
  const call = await answeredCall({ script });
  await call.say("move it to");
  await call.wait(1600);
  await ask(call, "Friday please");
  expect(texts(call.requests.at(-1))).toEqual([
    "user: move it to",
    expect.stringMatching(/^assistant: <thought>Which day\? Which.*<interrupted\/><\/thought>$/),
    "user: Friday please",
  ]);
  expect(call.heard()).toBe("Hello? Friday it is.");
});

test("thinking starts in the middle of a long turn that has no pause, and goes on while the caller talks", async () => {
  const call = await answeredCall({ script: [{ when: "please", say: "Yes." }, { say: thought(500) }] });
  await ask(call, `${"word ".repeat(25)}please`);
  expect(call.requests.length).toBeLessThanOrEqual(3);
  expect(JSON.stringify(call.requests.at(-1).messages).match(/hmm/g).length).toBeGreaterThan(250);
});

test("a model that never thinks is soon no longer asked in the middle of turns", async () => {
  const call = await answeredCall();
  const counts = [];
  for (let turn = 0; turn < 4; turn++) {
    await ask(call, `${"word ".repeat(12)}please`);
    counts.push(call.requests.splice(0).length);
  }
  expect(counts).toEqual([2, 2, 1, 1]);
});

test("of a superseded generation, the latest thought and finished look-ups are kept, and its words are not", async () => {
  const script = [
    { when: "Friday", say: "Done." },
    { afterTool: "find", say: "<thought>Second.</thought>Unsaid.", afterMs: 0 },
    { say: "<thought>First.</thought>", call: { name: "find" }, afterMs: 0 },
  ];
  const call = await answeredCall({ script, tools: { find: { readOnly: true, run: () => "found" } } });
  await call.say("move it to");
  await call.wait(1600);
  await ask(call, "Friday please");
  expect(texts(call.requests.at(-1))).toEqual([
    "user: move it to",
    "assistant: ",
    "tool: found",
    "assistant: <thought>Second.</thought>",
    "user: Friday please",
  ]);
});

test.each([
  ["a simple question", "when do you open", { say: "At nine." }],
  ["a thought within the fast budget", "when do you open", { say: `${thought(40)}At nine.` }],
  ["a greeting, even from a slow model", "hello thanks", { say: "At nine.", afterMs: 2000 }],
])("%s gets no filler", async (_, words, reply) => {
  const call = await answeredCall({ script: [reply] });
  await ask(call, words);
  expect(call.heard()).toBe("Hello? At nine.");
});

test.each([
  ["a long thought", { say: `${thought(300)}At nine.` }],
  ["a slow first token", { say: "At nine.", afterMs: 2500 }],
])("%s is covered within a second, by a different filler each time", async (_, reply) => {
  const call = await answeredCall({ script: [reply] });
  for (let turn = 0; turn < 3; turn++) {
    await ask(call, "when do you open");
    const { atMs } = call.events("turn").at(-1);
    expect(call.audibleAtMs.find((audibleMs) => audibleMs > atMs) - atMs).toBeLessThan(1000);
  }
  expect(call.heard()).toBe(
    `Hello? ${DEFAULT_PHRASES.thinking
      .slice(0, 3)
      .map((filler) => `${filler} At nine.`)
      .join(" ")}`,
  );
});

test("first words are spoken while the next thought goes on", async () => {
  const call = await answeredCall({ script: [{ say: `Let me add that up${thought(200)}It is ten.` }] });
  await ask(call, "how much is it");
  const doneAtMs = call.events("thought").at(-1).atMs;
  expect(call.events("utterance_end")[1]).toMatchObject({ heard: "Let me add that up" });
  expect(call.events("utterance_end")[1].atMs).toBeLessThan(doneAtMs);
  expect(call.heard()).toBe("Hello? Let me add that up It is ten.");
});

test("a thought far past the slow budget is broken off, kept, and followed by a request for words", async () => {
  const script = [{ sees: "You have thought for long", say: "So far, ten." }, { say: thought(5000) }];
  const call = await answeredCall({ script, fillers: false });
  await ask(call, "how much is it");
  expect(call.heard()).toBe("Hello? So far, ten.");
  expect(call.requests[0].signal.aborted).toBe(true);
  expect(texts(call.requests[1])[1].match(/hmm/g)).toHaveLength(626);
});

test("<wait/> is silence, with no filler and no apology", async () => {
  const call = await answeredCall({ script: [{ say: "<wait/>" }] });
  await ask(call, "one moment please");
  await call.wait(5000);
  expect(call.heard()).toBe("Hello?");
});

test("our own part of the prompt is short", () => {
  // The count errs high: a token is rarely under three characters, even among tags.
  expect(RULES.length / 3).toBeLessThan(600);
});

test("on an hour's call, requests stop growing, keep their prefix, and remember what was done", async () => {
  const script = [
    { when: "book", call: { name: "book", args: { day: "Friday" } } },
    { afterTool: "book", say: "Booked." },
    { afterTool: "find", say: `${thought(30)}${"Quite so. ".repeat(40)}` },
    { call: { name: "find" } },
  ];
  const tools = { book: { run: () => "ref 7" }, find: { readOnly: true, run: () => "x".repeat(50_000) } };
  const call = await answeredCall({ script, tools, limits: { callMs: 4_000_000 } });
  await ask(call, "book it please");
  while (call.clock.nowMs() < 3_600_000) await ask(call, "and what is next");

  const sizes = call.requests.map((request) => tokensIn(JSON.stringify(request.messages)));
  const largestOf = (from, to) => Math.max(...sizes.slice(from * sizes.length, to * sizes.length));
  expect(largestOf(0.75, 1)).toBeLessThan(largestOf(0, 0.25) * 1.05);
  expect(largestOf(0, 1)).toBeLessThan(12_000);
  expect(call.requests.at(-1).messages[1].text).toMatch(/book.*Friday.*ref 7/);
  expect(new Set(call.requests.map(({ messages }) => messages[0].text)).size).toBe(1);
  const prefixes = new Set(call.requests.map(({ messages }) => JSON.stringify(messages.slice(0, 2))));
  expect(prefixes.size).toBeLessThan(call.requests.length / 15);
});
