import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { attemptsAt, chat, EmbeddedSpeech, loadAgent, loadScenarios, simulate } from "#runtime";
import { examplesOf } from "../../packages/runtime/review/training/examples.ts";
import { rolloutOf } from "../../packages/runtime/review/training/rollouts.ts";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { sealine } from "../support/command-line.ts";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { storeWith } from "./stored-calls.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const TOOLS = `import { z } from "zod";
export const onCallStart = () => ({ vars: { customer: "Ngozi Okonkwo" } });
export default {
  account: { description: "Reads.", readOnly: true, run: () => ({ email: "ngozi.o@post.example.org", address: "1428 Elm Street", born: "1985-06-12", due: 12500 }) },
  book: { description: "Books.", parameters: z.object({ guests: z.number(), phone: z.string().optional() }), run: () => "booked" },
  cancel: { description: "Cancels.", run: () => "cancelled" },
};`;

const calling = (name, args) => ({ tool_calls: [{ index: 0, id: "x", function: { name, arguments: args } }] });

/** A call by text, in which a real endpoint gives these answers in turn. */
async function talk(answers, ...turns) {
  const left = [...answers];
  const endpoint = await startChatStandIn(() => ({ deltas: [left.shift() ?? "Done."].flat() }));
  onTestFinished(endpoint.close);
  const settings = `name: Test\nmodel: { url: "${endpoint.url}", name: small }`;
  const folder = folderWith({ "agent.md": markdown(settings, "The caller may be {{customer}}."), "tools.ts": TOOLS });
  const call = await chat(await loadAgent(folder), { speech, env: {} });
  for (const turn of turns) await call.say(turn);
  await call.hangUp();
  return { log: call.log, bodies: endpoint.requests.map(({ body }) => body) };
}

test("an example is a request as the endpoint got it, and then the answer", async () => {
  const first =
    "<thought>A table, and the number is given. So I can book it straight away.</thought>Of course. [THINKING] One moment.";
  const { log, bodies } = await talk(
    [
      [first, calling("book", '{"guests":2}')],
      ["It is booked.", calling("end_call", "{}")],
    ],
    "A table for two.",
  );
  const examples = examplesOf(log);
  expect(examples.map(({ messages, tools }) => ({ messages: messages.slice(1, -1), tools }))).toEqual(
    bodies.map(({ messages, tools }) => ({ messages: messages.slice(1), tools })),
  );
  expect(examples[0].messages[0].content.replace(/The caller may be .*/, "")).toBe(
    bodies[0].messages[0].content.replace(/The caller may be .*/, ""),
  );
  expect(examples.map(({ messages }) => messages.at(-1))).toMatchObject([
    { role: "assistant", content: first, tool_calls: [{ function: { name: "book", arguments: '{"guests":2}' } }] },
    { role: "assistant", content: "It is booked.", tool_calls: [{ function: { name: "end_call" } }] },
  ]);
});

test("what was cut off stands in the next request with its mark, and is never an answer to imitate", async () => {
  const thought = `<thought>${"The plan is not named yet, so I go through each. ".repeat(20)}</thought><wait/>`;
  const script = [
    { when: "stop", say: "Stopping." },
    {
      when: "cheaper",
      say: "<thought>The small one.</thought>The small plan costs less, and it comes with no contract at all.",
    },
    { say: thought, tokenMs: 40 },
  ];
  const call = await answeredCall({ script });
  await call.say("I want to move my plan to the");
  await call.wait(1200);
  await call.say("cheaper one.");
  await call.untilAudible();
  await call.wait(1200);
  await call.say("please stop there.");
  await call.wait(1500);
  await call.untilQuiet();
  const examples = examplesOf(call.call.log);
  const said = examples.at(-1).messages.flatMap(({ role, content }) => (role === "assistant" ? content : []));
  expect(said.join("\n")).toMatch(
    /<thought>The plan is not.*<interrupted\/><\/thought>\n<thought>The small one.<\/thought>The small.*<interrupted\/>\nStopping\.$/,
  );
  expect(examples.map(({ messages }) => messages.at(-1).content)).toEqual([script[1].say, script[0].say]);
});

test("personal details have the same stand-ins in prompts, speech, thoughts and tool data", async () => {
  const { log } = await talk(
    [
      calling("account", "{}"),
      "<thought>Ngozi lives at 1428 Elm Street, and was born on June 12th, 1985.</thought>Thanks, Ms. Okonkwo. You owe $12,500. What is your phone number?",
      calling("book", '{"guests":2,"phone":"4158675309"}'),
      "I will text 415-867-5309, and write to ngozi.o@post.example.org.",
    ],
    "What do I owe?",
    "Four one five, eight six seven, five three oh nine.",
  );
  const examples = examplesOf(log);
  expect(JSON.stringify([examples, rolloutOf(log)])).not.toMatch(
    /ngozi|okonkwo|elm|1428|1985|June 12|867-?5309|eight six seven|post\.example/i,
  );

  const { messages } = examples.at(-1);
  const [, given, family] = /may be (\w+) (\w+)\./.exec(messages[0].content);
  const record = JSON.parse(messages.find(({ role }) => role === "tool").content);
  const { phone } = JSON.parse(messages.at(-3).tool_calls[0].function.arguments);
  expect(messages.at(-5).content).toMatch(
    new RegExp(
      `${given} lives at ${record.address}, .* ${record.born.slice(0, 4)}\\..*Ms\\. ${family}\\. You owe \\$12,500`,
    ),
  );
  expect(messages.at(-1).content).toBe(
    `I will text ${phone.replace(/(...)(...)/, "$1-$2-")}, and write to ${record.email}.`,
  );
  expect(record.due).toBe(12_500);
});

describe("the reward", () => {
  const reference = [{ name: "book", args: { guests: 2 }, times: 1 }];

  test.each([
    ["book", '{"guests":2}', "right", 1, "right"],
    ["book", '{"guests":3}', "wrong_value", -0.25, "right"],
    ["book", '{"guests":"two"}', "wrong_value", -0.25, "wrong_value"],
    ["book", '{"people":2}', "wrong_parameter", -0.5, "wrong_parameter"],
    ["cancel", "{}", "wrong_tool", -1.5, "right"],
    ["book", '{"guests":', "malformed", -2, "malformed"],
    ["reserve", '{"guests":2}', "invented", -2, "invented"],
  ])("%s %s is %s, and earns %d; with no reference it is %s", async (name, args, grade, reward, unaided) => {
    const { log } = await talk([calling(name, args)], "A table for two.");
    const rollout = rolloutOf(log, { passed: false, reference });
    expect(rollout.steps[0].toolCalls).toEqual([{ name, grade, reward }]);
    expect(rollout.steps[0].messages.at(-1).tool_calls[0].function.arguments).toBe(args);
    expect(rollout.reward).toEqual({ outcome: 0, firstThought: 1, toolUse: reward, total: 1 + reward });
    expect(rolloutOf(log).steps[0].toolCalls[0].grade).toBe(unaided);
  });

  test("a look-up on the way to the right tool is right", async () => {
    const { log } = await talk([calling("account", "{}"), calling("book", '{"guests":2}')], "A table for two.");
    expect(rolloutOf(log, { passed: true, reference }).reward).toEqual({
      outcome: 1,
      firstThought: 1,
      toolUse: 1,
      total: 3,
    });
  });

  test("only thought before the first words is held to 50 tokens", async () => {
    const thought = (tokens) => `<thought>${"word".repeat(tokens)}</thought>`;
    const { log } = await talk([`${thought(50)}Well. ${thought(200)}Yes.`, `${thought(51)}No.`], "Is it?", "Really?");
    const { steps, reward } = rolloutOf(log);
    expect(steps.map(({ firstThoughtTokens }) => firstThoughtTokens)).toEqual([50, 51]);
    expect(reward.firstThought).toBe(0.5);
  });
});

test("export takes good calls unless told otherwise, and never empties an earlier file", async () => {
  const good = await talk(["We are open."], "Are you open?");
  const bad = await talk(["Sorry, I can't help with that."], "I need a refund.");
  const { folder } = await storeWith([good.log, bad.log]);
  const run = (...flags) => sealine(folder, ["export", "--data", ".", ...flags]);
  const answers = ({ lines }) => lines().map(({ messages }) => messages.at(-1).content);

  expect(answers(await run())).toEqual(["We are open."]);
  expect(answers(await run("--all"))).toHaveLength(2);
  expect((await run("--format", "rollouts", "--out", "r.jsonl", "--json")).lines()).toMatchObject([
    { lines: 2, calls: 2 },
  ]);
  expect(statSync(join(folder, "r.jsonl")).mode & 0o077).toBe(0);

  writeFileSync(join(folder, "old.jsonl"), "kept");
  const refused = await run("--call", bad.log[0].callId, "--out", "old.jsonl");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("--all") });
  expect(readFileSync(join(folder, "old.jsonl"), "utf8")).toBe("kept");
});

test("a second attempt is told what went wrong in the first, and both become rollouts", async () => {
  const folder = folderWith({
    "agent.md": markdown("name: Test\ngreeting: Hello?\nfillers: false"),
    "tools.ts": TOOLS,
    "scenarios/table.yaml": `model:
  - { afterTool: book, say: Done. }
  - { sees: 'expected book {"guests":2} to run once', call: { name: book, args: { guests: 2 } } }
  - { call: { name: book, args: { guests: 3 } } }
steps: [{ say: A table for two. }]
expect: { tools: { name: book, args: { guests: 2 } } }`,
  });
  const [scenario] = await loadScenarios(folder, []);
  const attempts = [];
  for await (const each of attemptsAt(scenario, 5, (feedback) =>
    simulate(folder, scenario, { speech, env: {}, feedback }),
  ))
    attempts.push(each);

  expect(attempts.map(({ rollout }) => rollout)).toMatchObject([
    { scenario: "table", attempt: 1, hasReference: true, reward: { outcome: 0, toolUse: -0.25 } },
    { scenario: "table", attempt: 2, reward: { outcome: 1, toolUse: 1 } },
  ]);
  const prompts = attempts.map(({ result }) => result.log.find(({ type }) => type === "request").messages[0].text);
  expect(prompts[0]).not.toContain("Attempt");
  expect(prompts[1]).toContain('Attempt 1:\n- Tools that you called: book {"guests":3}.\n- expected book');
});
