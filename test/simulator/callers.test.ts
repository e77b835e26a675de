import { describe, expect, test } from "vitest";
import { levelDb } from "#audio";
import { conditionsOf, scenarioSchema } from "#simulator";
import { simulatedCall } from "../../packages/runtime/testing/index.ts";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { AGENT, ranIn, shopWith, simulated } from "../replay/shop.ts";
import { markdown } from "../support/folders.ts";

describe("a bad line", () => {
  const [loud, silent] = [
    Float32Array.from({ length: 160 }, (_, i) => 0.3 * Math.sin((i * Math.PI) / 4)),
    new Float32Array(160),
  ];
  const through = (given, frameAt) => {
    const line = conditionsOf(scenarioSchema.parse(given));
    return Array.from({ length: 1000 }, (_, index) => levelDb(line.carry(...frameAt(index))));
  };

  test("noise has its level, and loss its share, the same for the same seed", () => {
    expect(through({ noise: -35 }, () => [silent, silent])[500]).toBeCloseTo(-35, 0);
    const lost = (seed) => through({ loss: "10%", seed }, () => [loud, silent]).map((level) => level < -90);
    expect(lost(1).filter(Boolean).length / 1000).toBeCloseTo(0.1, 1);
    expect(lost(1)).toEqual(lost(1));
    expect(lost(1)).not.toEqual(lost(2));
  });

  test("echo comes back as late and as loud as it is told to", () => {
    // The line is given each frame one frame after it played.
    const levels = through({ echo: { delayMs: 200, lossDb: 20 } }, (index) => [silent, index === 1 ? loud : silent]);
    expect(levels.findIndex((level) => level > -60)).toBe(10);
    expect(levels[10]).toBeCloseTo(levelDb(loud) - 20, 0);
  });

  test("with all of them at once and backchannels, the agent finishes its sentence and takes the order", async () => {
    const greeting = "Welcome to the shop, where we sell kettles and toasters and very little else. How can I help?";
    const folder = shopWith({ "agent.md": markdown(AGENT.replace("Hello.", greeting)) });
    const { failures, log } = await simulated(
      folder,
      `noise: -50
echo: true
loss: 2%
jitterMs: 60
backchannels: true
steps:
  - expect: { says: "${greeting}" }
  - say: I want to order a toaster.
    expect: { says: That is 30 }`,
    );
    expect(failures).toEqual([]);
    const beforeTurn = log.slice(
      0,
      log.findIndex(({ type }) => type === "turn"),
    );
    expect(beforeTurn.filter(({ type }) => type === "speak_start").length).toBeGreaterThan(1);
  });
});

describe("a caller with a goal", () => {
  async function pursue(replyTo, more = "") {
    const endpoint = await startChatStandIn(({ body }) => replyTo(body.messages.at(-1).content));
    const caller = `caller: { goal: Buy a kettle, turns: 3, model: { url: "${endpoint.url}", name: any } }`;
    const result = await simulated(shopWith(), `exactWords: true\n${caller}\n${more}`).finally(endpoint.close);
    return { ...result, requests: endpoint.requests.map(({ body }) => body.messages) };
  }

  test("is played by a model, which is told what the agent said", async () => {
    const replies = { Hello: "I want to order a kettle.", That: "<press>1</press>", Order: "Goodbye. <hangup/>" };
    const { failures, requests } = await pursue(
      (heard) => ({ deltas: [replies[/^\w+/.exec(heard)[0]]] }),
      "expect: { tools: { name: order, args: { item: kettle } }, outcome: completed }",
    );
    expect(failures).toEqual([]);
    expect(requests[1].map(({ content }) => content)).toEqual([
      expect.stringMatching(/Buy a kettle$/),
      "Hello.",
      "I want to order a kettle.",
      "That is 20. Okay?",
    ]);
  });

  test.each([
    [{ deltas: ["Hello."] }, "the caller had not finished after 3 turns."],
    [{ deltas: [], status: 400 }, "the caller's model failed"],
  ])("fails the scenario when its model answers %j", async (reply, failure) => {
    expect((await pursue(() => reply)).failures).toEqual([expect.stringContaining(failure)]);
  });
});

test("a hosted voice that falls back is reported", async () => {
  const refusing = await startChatStandIn(() => ({ deltas: [] }));
  const voice = `voice: { provider: openai, url: "${refusing.url}", model: any, id: any }`;
  const folder = shopWith({ "agent.md": markdown(`${AGENT}\n${voice}`) });
  const { notes } = await simulated(folder, "steps:\n  - expect: { says: Hello }").finally(refusing.close);
  expect(notes).toEqual([expect.stringMatching(/^The hosted voice failed, and the embedded one took over/)]);
});

test("a test reads like the call that it describes", async () => {
  const agent = shopWith();
  const call = await simulatedCall({ agent, env: {}, exactWords: true });
  expect(await call.reply()).toBe("Hello.");
  await call.say("I want to order a kettle.");
  await call.say("Yes, order it.");
  await call.interrupt({ afterMs: 200 }, "Sorry, can you repeat that?");
  expect(call.toolRuns("order")).toMatchObject([{ args: { item: "kettle" }, result: { value: { id: 7 } } }]);
  expect(await call.reply()).toContain("Order 7 placed.");
  expect(() => call.toolRuns("ordre")).toThrow('Did you mean "order"?');
  expect(await call.hangUp()).toBe("caller_left");
  await expect(call.say("Hello?")).rejects.toThrow("The call had ended (caller_left)");
  expect(ranIn(agent)).toMatch(/price order$/);
});
