import { expect, test } from "vitest";
import { byStage } from "#core";
import { loadAgent } from "#runtime";
import { chooseEndpoint, variantsOf } from "../../packages/runtime/tune/endpoints.ts";
import { sweep } from "../../packages/runtime/tune/sweep.ts";
import { folderWith, markdown } from "../support/folders.ts";

const pause = (text) => ({ text, expected: { kind: "open" } });
const question = { inner: [], last: pause("Are you open?") };
/** It breaks off, and so gets the longest wait. */
const trailing = { inner: [], last: pause("I would like to") };
const hesitant = (lastedMs) => ({ ...question, inner: [{ ...pause("I would like to"), lastedMs }] });
const instant = (waitMs) => ({ delayMs: waitMs, speaksAfterMs: waitMs });
const swept = (count, turnAt, turn = {}, forecast = instant) =>
  sweep(
    { turn },
    Array.from({ length: count }, (_, index) => turnAt(index)),
    forecast,
    8000,
  );

test("a wait that no caller needs is shortened, but only as far as their pauses allow", () => {
  const { changes, chosen, front } = swept(40, (index) => (index % 2 ? trailing : hesitant(1700)));
  expect(changes).toContainEqual({ section: "turn", key: "maxWaitMs", value: 2000 });
  expect(front.map(({ cutIns }) => cutIns)).toEqual([20, 0]);
  expect(front[1]).toEqual(chosen);
});

test("a wait that cuts in on many callers is lengthened", () => {
  const { present, chosen } = swept(40, (index) => (index % 3 ? question : hesitant(1500)), { maxWaitMs: 1200 });
  expect([present.cutIns, chosen.cutIns, chosen.settings.maxWaitMs]).toEqual([14, 0, 1600]);
});

test.each([
  ["a handful of turns", 8, () => trailing, "needs 20 turns"],
  ["one caller's one pause", 40, (index) => (index === 7 ? hesitant(2800) : question), "a change needs a gain"],
  ["a gain that one more cut-in would undo", 20, (index) => (index < 2 ? trailing : question), "a gain of 400 ms"],
])("nothing is changed for %s", (_, count, turnAt, reason) => {
  expect(swept(count, turnAt)).toMatchObject({ changes: [], reason: expect.stringContaining(reason) });
});

test("nothing is changed when the work outlasts every wait", () => {
  expect(
    swept(
      40,
      () => trailing,
      {},
      () => instant(4000),
    ),
  ).toMatchObject({ changes: [], points: [{ delayMs: 4000 }] });
});

function timing(label, firstTokenMs, { count = 12, errors = [], spreadMs = 20, delayMs = firstTokenMs } = {}) {
  const turns = Array.from({ length: count }, (_, index) => ({
    stages: { ...byStage(() => 0), firstToken: firstTokenMs + (index % 2 ? spreadMs : -spreadMs) },
    hidden: [],
  }));
  return { label, turns, errors, delay: { meanMs: delayMs } };
}

test.each([
  ["is clearly quicker", [timing("b", 500), timing("c", 300)], 2],
  ["is quickest of those that never failed", [timing("b", 500), timing("c", 300, { errors: ["500"] })], 1],
  ["answered few turns", [timing("b", 300, { count: 5 })], 0],
  ["may be quicker by chance", [timing("b", 600, { spreadMs: 400 })], 0],
  ["gains only what the turn wait hides", [timing("b", 300, { delayMs: 690 })], 0],
])("a model that %s", (_, others, index) => {
  expect(chooseEndpoint([timing("a", 700), ...others], true).index).toBe(index);
});

test("a key and headers go only to the server that they were set for", async () => {
  const model =
    "{ name: a, url: http://127.0.0.1:1/v1, keyEnv: KEY, headers: { x-team: t }, prices: { input: 1, output: 2 } }";
  const agent = await loadAgent(folderWith({ "agent.md": markdown(`name: Shop\nmodel: ${model}`) }));
  const others = [{ name: "a" }, { name: "b" }, { name: "a", url: "http://127.0.0.1:2/v1" }];
  const [, sibling, stranger, ...rest] = variantsOf(agent, others, { KEY: "k", OPENAI_API_KEY: "o" });
  expect(sibling.endpoint).toEqual({ name: "b", url: "http://127.0.0.1:1/v1", key: "k", headers: { "x-team": "t" } });
  expect(stranger.endpoint).toEqual({ name: "a", url: "http://127.0.0.1:2/v1" });
  expect([sibling, stranger].map(({ changes }) => changes.map(({ key }) => key))).toEqual([
    ["name", "prices"],
    ["url", "prices", "keyEnv", "headers"],
  ]);
  expect(rest).toEqual([]);
  expect(() => variantsOf(agent, [{ name: "c", url: others[2].url, keyEnv: "sk-1" }], { KEY: "k" })).toThrow(
    '--model c: "keyEnv" takes the name of an environment variable',
  );
});
