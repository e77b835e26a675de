import { expect, test } from "vitest";
import { checkList, loadAgent } from "#runtime";
import { campaignGoals, checkQuoting } from "../../apps/cli/goals.ts";
import { folderWith, markdown } from "../support/folders.ts";

test.each([
  "Lower my internet bill; accept 0 or less",
  "Lower my internet bill; accept  or less",
  "Lower it; accept 9.99 or less",
  "Get a refund of at least 0",
  "Get a refund of at least ",
  "Renew. Don't pay more than ,200.",
  "Get my bill under 20 a month, no contract",
])("a shell has eaten the sum in %j", (task) => {
  expect(() => checkQuoting(task)).toThrow("single quotes");
  expect(() => checkQuoting(task, { price: { max: 80 } })).not.toThrow();
});

test.each([
  "Lower my internet bill; accept $80 or less",
  "Lower it; accept 80 dollars or less",
  "Lower it; accept 80€ or less",
  "Book a table for 4 or more",
  "Ask about the bill, and accept a visit up to 5:30",
  "Ask the price of a lease of up to 12,000 miles",
  "Ask which name the bill is under.",
])("%j is whole", (task) => {
  expect(() => checkQuoting(task)).not.toThrow();
});

async function goalsOf(settings, csv, task = undefined) {
  const agent = await loadAgent(
    folderWith({ "agent.md": markdown(`name: A\nmodel: false\nnumbers: +14155550199\n${settings}`) }),
  );
  return campaignGoals(agent, await checkList(agent, Buffer.from(csv)), task);
}

test("a campaign's goal is --task, or else the row's, or else the agent's", async () => {
  const [setting, csv] = ["dial: { task: Ask }", "Phone,Task\n4155550100,Remind\n4155550101,"];
  expect(await goalsOf(setting, csv, "Tell")).toMatchObject({ goal: "Tell", list: { facts: ["task"] } });
  expect((await goalsOf(setting, csv)).list.rows.map(({ goal, facts }) => [goal, facts])).toEqual([
    ["Remind", {}],
    ["Ask", {}],
  ]);
  expect((await goalsOf("", csv)).list).toMatchObject({ rows: [{ line: 2 }], bad: [{ line: 3 }] });
  expect(await goalsOf(setting, "4155550100")).toMatchObject({ goal: "Ask", problem: undefined });
  expect((await goalsOf("", "4155550100")).problem).toContain("dial.task");
});
