import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { realClock } from "#core";
import { chat, diagnose, EmbeddedSpeech, loadAgent, loadScenarios, saveDiagnoses, simulate } from "#runtime";
import { sealine } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { FAULTY_AGENT } from "./faulty-agent.ts";
import { keep, storeWith } from "./stored-calls.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());
const embedder = () => speech.embedder(realClock());

async function typed(agent, ...turns) {
  const call = await chat(agent, { speech, env: {} });
  for (const turn of turns) await call.say(turn);
  await call.hangUp();
  return call.log;
}

async function spoken(folder, file, store) {
  const [scenario] = await loadScenarios(folder, [file]);
  return simulate(folder, scenario, { speech, env: {}, store });
}

async function diagnosed(agent, store) {
  return saveDiagnoses(agent, await diagnose(agent, store, { embedder }));
}

function replace(file, old, fixed) {
  const text = readFileSync(file, "utf8");
  expect(text).toContain(old);
  writeFileSync(file, text.replace(old, fixed));
}

/** What each scenario must say when it fails, and the fix, which is made in the file that its work item names. */
const PLANTED = {
  missing_skill: {
    reason: /expected no missing_skill, but the agent had nothing for .*gift card/,
    fix({ file }) {
      mkdirSync(join(file, "gift"));
      const skill =
        "name: gift\ndescription: Gifts.\nexamples: [I want to buy a gift card]\nsteps: [{ say: At the till. }]";
      writeFileSync(join(file, "gift/SKILL.md"), markdown(skill));
    },
  },
  not_understood: {
    reason: /expected no not_understood, but the answer "The big one." was not understood/,
    fix: ({ file }) => replace(file, "[small, large]", "[small, { value: large, phrases: [big] }]"),
  },
  failing_tool: {
    reason: /expected no failing_tool, but points failed: .*total/,
    fix: ({ file }) => replace(file, "account.card.total", "account.total"),
  },
  slow_tool: {
    reason: /expected no slow_tool, but the caller waited .* for stock/,
    fix: ({ file }) => replace(file, "setTimeout(done, 3300)", "done()"),
  },
  dead_end: {
    reason: /expected no dead_end, but slots turned down 3 answers/,
    fix: ({ file }) => replace(file, "day > call.today ? 'none'", "day < call.today ? 'none'"),
  },
  early_reply: {
    reason: /expected no early_reply, but the agent answered "When do you close\??" in a pause/,
    fix: ({ file, advice }) => replace(file, "name: Bakery", `name: Bakery\n${/`(turn: .*?)`/.exec(advice)[1]}`),
  },
};

test("six planted faults are found, and each scenario fails until the fix in its work item is made", async () => {
  const folder = folderWith(FAULTY_AGENT);
  const agent = await loadAgent(folder);
  const { store } = await storeWith([]);
  const calls = [
    ["I want to buy a gift card."],
    ["I'd like a cake.", "The big one."],
    ["Check my points."],
    ["Is there any bread left?"],
    ["Book a pickup.", "Monday.", "Tuesday.", "Wednesday."],
    ["When do you close?", { say: "On Sundays.", afterMs: 900 }],
  ];
  for (const lines of calls) {
    const steps = lines.map((line) => (line.say ? line : { say: line }));
    writeFileSync(join(folder, "call.yaml"), JSON.stringify({ exactWords: true, realTime: "tools", steps }));
    await spoken(folder, join(folder, "call.yaml"), store);
  }

  const diagnoses = await diagnosed(agent, store);
  expect(diagnoses.map(({ cause, calls }) => [cause, calls]).sort()).toEqual(
    Object.keys(PLANTED)
      .sort()
      .map((cause) => [cause, 1]),
  );
  for (const [cause, { reason, fix }] of Object.entries(PLANTED)) {
    const diagnosis = diagnoses.find((each) => each.cause === cause);
    expect((await spoken(folder, diagnosis.scenarioFile)).failures).toEqual([expect.stringMatching(reason)]);
    fix(diagnosis.fix);
    expect((await spoken(folder, diagnosis.scenarioFile)).failures).toEqual([]);
  }
}, 600_000);

test("requests are grouped by meaning, and no file holds a caller's details or markup", async () => {
  const agent = await loadAgent(folderWith(FAULTY_AGENT));
  const { store } = await storeWith([
    await typed(agent, "I have a complaint about <img src=x> [your](http://x.example) driver."),
    await typed(agent, "Can I get a gift voucher for my daughter Anouk?"),
    await typed(agent, "Hi, this is Ngozi Okonkwo, I want to buy a gift card. Call me on 415 867 5309."),
  ]);
  const [gifts, complaint, ...others] = await diagnosed(agent, store);
  expect([gifts.calls, complaint.calls, others]).toEqual([2, 1, []]);
  expect(gifts.subject).toBe("I want to buy a gift card.");
  const folder = dirname(gifts.workItem);
  const written = readdirSync(folder).map((name) => `${name}\n${readFileSync(join(folder, name), "utf8")}`);
  expect(written).toHaveLength(4);
  expect(written.join("\n")).not.toMatch(/ngozi|okonkwo|anouk|415 867|867 5309/i);
  const prose = readFileSync(complaint.workItem, "utf8").replace(/^---.*?---|^ {4}.*?$|<!--.*?-->/gms, "");
  expect(prose).toContain("img src=x");
  expect(prose).not.toMatch(/(?<!\\)[<[]|p:\/\//);
});

test("a second run brings work items up to date, and keeps what a person has done", async () => {
  const agent = await loadAgent(folderWith(FAULTY_AGENT));
  const { store } = await storeWith([
    await typed(agent, "I want to buy a gift card."),
    await typed(agent, "Check my points."),
  ]);
  const first = await diagnosed(agent, store);
  const [gift, points] = ["missing_skill", "failing_tool"].map((cause) => first.find((each) => each.cause === cause));
  const edited = `${readFileSync(points.workItem, "utf8")}Sam is on it.\n`;
  writeFileSync(points.workItem, edited);
  appendFileSync(points.scenarioFile, "# mine\n");
  mkdirSync(join(agent.folder, "scenarios"));
  renameSync(gift.scenarioFile, join(agent.folder, "scenarios", `${gift.id}.yaml`));

  await keep(store, await typed(agent, "Can I get a gift voucher?"));
  expect(await diagnosed(agent, store)).toMatchObject([
    { id: gift.id, calls: 2, state: "updated" },
    { id: points.id, state: "kept" },
  ]);
  expect(readdirSync(dirname(gift.workItem)).sort()).toEqual([`${points.id}.md`, `${points.id}.yaml`, `${gift.id}.md`]);
  expect(readFileSync(gift.workItem, "utf8")).toContain("in 2 of 3 calls");
  expect(readFileSync(points.workItem, "utf8")).toBe(edited);
  expect(readFileSync(points.scenarioFile, "utf8")).toContain("# mine");

  replace(gift.workItem, "cause:", "ignore: true\ncause:");
  replace(points.workItem, "cause:", `fixedAt: ${new Date().toISOString()}\ncause:`);
  expect(await diagnosed(agent, store)).toEqual([]);
  await keep(store, await typed(agent, "Check my points."));
  expect(await diagnosed(agent, store)).toMatchObject([{ id: points.id, calls: 1 }]);
});

test("the command reports each cause, and its filters choose the calls", async () => {
  const agent = await loadAgent(folderWith(FAULTY_AGENT));
  const old = (await typed(agent, "Check my points.")).map((event, at) =>
    at > 0 ? event : { ...event, startedAt: "2020-01-01T00:00:00.000Z" },
  );
  const { folder } = await storeWith([old, await typed(agent, "Check my points.")]);
  const { lines } = await sealine(folder, ["diagnose", agent.folder, "--data", ".", "--since", "7d", "--json"]);
  expect(lines()).toMatchObject([
    { cause: "failing_tool", subject: "points", calls: 1, fix: { file: join(agent.folder, "tools.js") } },
  ]);
  expect((await sealine(folder, ["diagnose", agent.folder, "--since", "2027-02-30"])).stderr).toContain(
    "must be a date",
  );
});
