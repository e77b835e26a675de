import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "#core";
import { loadAgent, Store, say, scenarioFromCall, scenarioText, sourcesOf } from "#runtime";
import { Host } from "../../packages/runtime/host.ts";
import { connectByCarrier } from "../../packages/runtime/simulated-caller.ts";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { sealine } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { AGENT, ORDER, ranIn, replayed, shopWith, simulated, speech, textsOf } from "./shop.ts";

/** Each call is made once, by whichever test needs it first. */
function once(yaml, files) {
  let log;
  return () =>
    (log ??= simulated(shopWith(files), yaml).then((result) => {
      expect(result.failures).toEqual([]);
      return JSON.parse(JSON.stringify(result.log));
    }));
}

async function expectScenarioToPass(log, files) {
  const folder = shopWith(files);
  const { failures } = await simulated(folder, scenarioText(scenarioFromCall(log)));
  expect(failures).toEqual([]);
  expect(ranIn(folder)).toBe("");
}

describe("a call that procedures took", () => {
  const files = { "agent.md": markdown(AGENT.replace("Hello.", "Hello {{name}}.\nvars: { name: there }")) };
  const original = once(
    `exactWords: true
now: 2027-03-01T09:00:00-08:00
vars: { name: Sam }
steps:
  - say: I want to order a kettle.
  - { say: "No, a toaster.", interruptAfterMs: 900 }
  - press: "1"
expect: { tools: { name: order, args: { item: toaster } } }`,
    files,
  );

  test("replays to the same words and tool calls, on the same date, and runs no tool", async () => {
    const folder = shopWith(files);
    const result = await replayed(folder, await original());
    expect(textsOf(result.replay)).toEqual([
      "agent: Hello Sam.",
      "caller: I want to order a kettle.",
      'tool: price {"item":"kettle"}',
      expect.stringMatching(/^agent: That is/),
      "caller: No, a toaster.",
      'tool: price {"item":"toaster"}',
      "agent: That is 30. Okay?",
      "caller: [keys 1]",
      'tool: order {"item":"toaster"}',
      expect.stringMatching(/^agent: Order 7 placed/),
    ]);
    expect(textsOf(result.replay)).toEqual(textsOf(result.original));
    expect(result).toMatchObject({ changes: [], failures: [], notes: [] });
    expect(result.log[0].vars.today).toBe("2027-03-01");
    expect(result.replay.delaysMs).toBeUndefined();
    expect(ranIn(folder)).toBe("");
  });

  test("after a change, the difference is shown, and a change that the log has not seen is still not made", async () => {
    const changed = ORDER.replace('order, with: { item: "{{item}}" }', 'order, with: { item: "big {{item}}" }');
    const folder = shopWith({ ...files, "skills/order/SKILL.md": markdown(changed) });
    const { changes, rows, notes } = await replayed(folder, await original(), { live: true });
    expect(changes).toEqual(["words", "tool calls"]);
    expect(rows.filter(({ same }) => !same).map(({ was, now }) => [was.text, now.text.split(".")[0]])).toEqual([
      ['order {"item":"toaster"}', 'order {"item":"big toaster"}'],
      [expect.stringMatching(/^Order 7 placed/), expect.stringMatching(/^Order +placed/)],
    ]);
    expect(notes).toContain("order was not run, and its success was assumed.");
    expect(ranIn(folder)).toMatch(/^(price ?)+$/);
  });

  test("it becomes a scenario that passes, and that fails for a changed agent", async () => {
    await expectScenarioToPass(await original(), files);
    const folder = shopWith({ ...files, "skills/order/SKILL.md": markdown(ORDER.replace("placed", "sent")) });
    const { failures } = await simulated(folder, scenarioText(scenarioFromCall(await original())));
    expect(failures).toEqual([expect.stringContaining('expected the agent to say "Order 7 placed."')]);
  });

  test("a log that breaks off anywhere still gives a scenario", async () => {
    const log = await original();
    for (let length = 1; length <= log.length; length++)
      expect(scenarioFromCall(log.slice(0, length)).steps.length).toBeGreaterThan(0);
  });

  test("the command line finds it by id, prints a diff, writes JUnit, and stores nothing", async () => {
    const log = await original();
    const folder = shopWith({ "agent.md": markdown(AGENT.replace("Hello.", '"Hi <&> \\e[2J there."')) });
    const store = await Store.open(join(folder, "data"));
    const writer = store.writer(log[0].callId, (error) => expect.fail(error));
    for (const event of log) writer.append(event);
    await writer.stored;
    const args = ["replay", ".", log[0].callId, "--data", "data", "--check", "--junit", "out/junit.xml"];
    const { code, stdout } = await sealine(folder, args);
    expect(stdout).toMatch(/^- 00:00\.0 {2}agent {3}Hello Sam\.\n\+ 00:00\.0 {2}agent {3}Hi /);
    expect(stdout).toContain("Changed: words.");
    expect(stdout).not.toContain("\x1b");
    expect(code).toBe(1);
    const xml = new XMLParser({ ignoreAttributes: false }).parse(readFileSync(join(folder, "out/junit.xml")), true);
    expect(xml.testsuites.testsuite.testcase).toMatchObject({
      "@_name": log[0].callId,
      failure: { "@_message": "Changed: words." },
      "system-out": expect.stringContaining("Hi <&>"),
    });
    expect(await store.calls(10)).toHaveLength(1);
    await expect(sourcesOf(["0123abcd"], async () => store)).rejects.toThrow("no file, folder or stored call 0123abcd");
    await store.close();
  });
});

describe("a call that a model took", () => {
  const mcp = `mcp: { stock: { command: node, args: ["${resolve("test/support/mcp-server.js")}"] } }`;
  const filesWith = (frontMatter = "", body = "Sell things.") => ({
    "agent.md": markdown(`${AGENT}\n${mcp}\n${frontMatter}`, body),
  });
  const original = once(
    `exactWords: true
model:
  - { afterTool: order, say: Done., call: { name: end_call } }
  - { afterTool: reserve_item, say: What is your PIN? }
  - { when: digits, call: { name: order, args: { item: SECRET } } }
  - { when: weather, say: "<thought>Odd.</thought>Sunny.", call: { name: reserve_item, args: { item: kettle } } }
steps:
  - say: How is the weather on the moon?
  - say: Four eight two six.
expect: { outcome: completed, tools: [order, reserve_item] }`,
    filesWith(),
  );

  test("replays the same with its secret gone, and asks no endpoint", async () => {
    const endpoint = await startChatStandIn(() => ({ deltas: ["Wrong."] }));
    const folder = shopWith(filesWith(`model: { url: "${endpoint.url}", name: any }`));
    const log = await original();
    const result = await replayed(folder, log);
    endpoint.close();
    expect(JSON.stringify(log)).not.toContain("4826");
    expect(result.replay.toolCalls.map(({ name, args, result }) => [name, args.item, result.value])).toEqual([
      ["reserve_item", "kettle", "Reserved one kettle."],
      ["order", expect.stringMatching(/^SECRET\d+$/), { id: 7 }],
    ]);
    expect(result).toMatchObject({ changes: [], failures: [], notes: [] });
    expect(endpoint.requests).toEqual([]);
  });

  test("changed instructions are reported, since the log's answers hide their effect", async () => {
    const { failures } = await replayed(shopWith(filesWith("", "Sell nothing.")), await original());
    expect(failures).toEqual([expect.stringMatching(/^The model's instructions have changed.*--live/)]);
  });

  test("it stops, and says so, where the agent asks what the log cannot answer", async () => {
    const log = JSON.parse(JSON.stringify(await original()));
    for (const event of log) if (event.type === "generation_start") event.said.text = "Something else";
    const { failures, replay } = await replayed(shopWith(filesWith()), log);
    expect(failures.at(-1)).toMatch(/asked its model about "How is the weather on the moon\?", and the log has no/);
    expect(replay.toolCalls).toEqual([]);
  });

  test("with a live model, no MCP tool runs and a transfer rings nobody", async () => {
    const call = (name) => ({
      tool_calls: [{ index: 0, id: "a", function: { name, arguments: '{"item":"toaster"}' } }],
    });
    const endpoint = await startChatStandIn(({ body }) => {
      const results = body.messages.filter(({ role }) => role === "tool").length;
      return { deltas: [call(["stock_level", "reserve_item", "transfer_call"][results])], ending: "tool_calls" };
    });
    const settings = `model: { url: "${endpoint.url}", name: any }\nfallback: +1 415 555 0199`;
    const { replay, changes } = await replayed(shopWith(filesWith(settings)), await original(), { live: true });
    endpoint.close();
    // The server would have answered that no toaster is in stock.
    expect(replay.toolCalls.map(({ name, result }) => [name, result.value])).toEqual([
      ["stock_level", { status: "done" }],
      ["reserve_item", { status: "done" }],
    ]);
    expect(replay.outcome).toBe("transferred");
    expect(changes).toContain("outcome");
  });

  test("it becomes a scenario that passes, with made-up digits for the secret", async () => {
    expect(scenarioFromCall(await original()).steps[1].say).toMatch(/^\d{4}\.?$/);
    await expectScenarioToPass(await original(), filesWith());
  });
});

describe("an errand", () => {
  const original = once(`exactWords: true
errand: { goal: Ask about my bill, onBehalfOf: Dana, secrets: { PIN: "7391" } }
steps:
  - { say: "For sales, press 1. For billing, press 2.", afterMs: 500 }
  - { say: "Please enter your PIN, followed by the pound key.", afterMs: 4000 }
  - { say: "Hello, this is Sam. Stop calling me.", afterMs: 5000 }
  - { waitMs: 9000 }
expect: { status: opted_out, keys: [2, SECRET1#] }`);

  test("replays with the same keys and the same end", async () => {
    const { replay, changes } = await replayed(shopWith(), await original());
    expect(textsOf(replay).filter((text) => text.startsWith("line"))).toEqual([
      "line: Pressed 2",
      "line: Pressed SECRET1#",
      "line: They asked not to be called again",
    ]);
    expect([replay.status, changes]).toEqual(["opted_out", []]);
  });

  test("it becomes a scenario that passes", async () => expectScenarioToPass(await original()));
});

test("FR-22: a call whose frames stalled and came in bursts replays with each utterance at its original time", async () => {
  const folder = shopWith({ "agent.md": markdown(`${AGENT}\nlimits: { idleMs: 60000 }`) });
  const store = await Store.open(folderWith());
  const clock = new VirtualClock();
  const host = await Host.prepare(await loadAgent(folder), { speech, clock, env: {} });
  const { samples } = await say(await speech.voice(clock, "john"), "Hello there.");
  const { call, farEnd, close } = await connectByCarrier({ host, clock, store }, {});
  // Every six seconds, a second's frames are held back and then arrive together.
  const lateMs = () => (clock.nowMs() % 6000 >= 2000 ? Math.max(0, 3000 - (clock.nowMs() % 6000)) : 0);
  farEnd.conditions = { carry: (said) => said, lateMs };
  const spokenAtMs = [];
  for (const atMs of [2200, 19_600, 38_700, 56_400]) {
    await clock.advance(atMs - clock.nowMs());
    spokenAtMs.push((await clock.run(farEnd.speak(samples))).startMs);
  }
  await clock.advance(60_000 - clock.nowMs());
  farEnd.hangUp();
  await clock.run(call.ended);
  await close();

  const [stored] = await sourcesOf([call.info.callId], async () => store);
  const { recording, replay } = await replayed(folder, stored, { listen: true, pace: "original" });
  await store.close();
  const onsetMsAfter = (track, fromMs) => fromMs + track.subarray(fromMs * 8).findIndex((x) => Math.abs(x) > 0.05) / 8;
  for (const atMs of spokenAtMs) {
    const [then, now] = [farEnd.recording[0], recording[0]].map((track) => onsetMsAfter(track, atMs - 1500));
    expect(Math.abs(now - then)).toBeLessThanOrEqual(40);
  }
  expect(Math.abs(recording[0].length / 8 - 60_000)).toBeLessThanOrEqual(100);
  expect(replay.lines.filter(({ who }) => who === "caller")).toHaveLength(4);
});
