// Over real audio, with the dialer, a server and the command line.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadAgent, Phone, placeCall, serve } from "#runtime";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { sealine } from "../support/command-line.ts";
import { speech } from "../support/errand-call.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { openOffice } from "./office.ts";

const company = (number, lines) => `number: "${number}"\nscenes:\n  desk:\n    person: ${JSON.stringify(lines)}`;

test("the second call goes better with no step between, and a simulation's cards are kept apart", async () => {
  const folder = folderWith({
    "agent.md": markdown("name: Ada\nnumbers: +1 415 555 0199"),
    "companies/asking.yaml": company("+14155550142", [
      { ask: "Hello, can I have the last four digits of the card?", needs: "4417" },
      { ask: "That has been taken care of. Anything else?" },
    ]),
    "companies/refusing.yaml": company("+14155550143", [{ say: "You need to use the form at example dot com." }]),
  });
  const dataDir = join(folder, ".sealine");
  const phone = await Phone.open(await loadAgent(folder), { simulate: true, dataDir, env: {}, speech });
  onTestFinished(() => phone.close());
  const call = (to, goal, ask?) => placeCall(phone, { to, goal }, { ask });

  const office = await openOffice({ folder, beside: { database: { dataDir: join(dataDir, "simulated") } } });
  await office.call({ goal: "Cancel it" }, ["Hello, can I have the last four digits of the card?"]);
  const ask = vi.fn(async () => "4417");
  expect(await call("+14155550142", "Stop it", ask)).toMatchObject({ status: "done", calls: [{}] });
  expect(ask.mock.calls).toMatchObject([[{ id: "before-0", fact: "last four digits of the card" }, {}]]);
  expect(await call("+14155550143", "Cancel it")).toMatchObject({ status: "use_form", calls: [{}] });
  expect(await call("+14155550143", "Cancel it")).toMatchObject({ status: "use_form", calls: [] });

  const run = async (...args) => (await sealine(folder, [...args, "--simulate", "--json"])).lines();
  const [link] = await run("approve", ".");
  expect(await run("approve", ".", link.id)).toEqual([{ id: link.id, approved: true }]);
  expect((await call("+14155550143", "Cancel it")).summary).toContain(link.text);
  expect((await run("learn")).at(-1)).toMatchObject({ cards: 2, approvals: 0 });
  expect(existsSync(join(folder, "knowledge"))).toBe(false);
}, 600_000);

test("a server tells its model of a caller's last call once they have passed the check", async () => {
  const check = { index: 0, id: "check0001", type: "function", function: { name: "check", arguments: "{}" } };
  const model = await startChatStandIn(({ body }) =>
    body.messages.at(-1).role === "tool"
      ? { deltas: ["Hi."] }
      : { deltas: [{ tool_calls: [check] }], ending: "tool_calls" },
  );
  onTestFinished(model.close);
  const dataDir = folderWith({
    "agent.md": markdown("name: Ada\ngreeting: Hi.\nfillers: false"),
    "tools.js":
      'export default { check: { description: "Checks.", verifies: true, run: () => ({ verified: true, person: 7 }) } };',
  });
  const env = { OPENAI_BASE_URL: model.url, SEALINE_MODEL: "stand-in" };
  const service = await serve({ agents: [dataDir], dataDir, env, speech, host: "127.0.0.1", port: 0 });
  onTestFinished(() => service.close());
  const patience = { timeout: 120_000 };

  async function resultOfCheck() {
    model.requests.length = 0;
    const { connect } = await service.answer(
      "Ada",
      { carrierId: "x", from: "+14155550123", to: "", vars: {} },
      { record: false },
    );
    const call = connect({
      send() {},
      mark: (name) => queueMicrotask(() => call.marked(name)),
      clear() {},
      async hangUp() {},
    });
    for (const key of "1#") call.key(key);
    await vi.waitFor(() => expect(model.requests.at(-1).body.messages.at(-1).role).toBe("tool"), patience);
    call.closed();
    await vi.waitFor(() => service.learning.debrief(call.log[0].callId), patience);
    return JSON.parse(model.requests.at(-1).body.messages.at(-1).content);
  }

  expect((await resultOfCheck()).earlierCalls).toEqual([]);
  expect((await resultOfCheck()).earlierCalls).toMatchObject([
    { summary: expect.stringContaining("Nothing was changed") },
  ]);
}, 600_000);
