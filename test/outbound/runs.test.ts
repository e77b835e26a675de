// One list, run again under other names and with other rows. Nothing dials here.
import { expect, onTestFinished, test, vi } from "vitest";
import { loadAgent, Phone, runCampaign } from "#runtime";
import { folderWith, markdown } from "../support/folders.ts";

async function campaigns() {
  const dataDir = folderWith({ "agent.md": markdown("name: Ada\nnumbers: +14155550199") });
  const phone = await Phone.open(await loadAgent(dataDir), { dataDir, env: {} });
  onTestFinished(() => phone.close());
  vi.spyOn(phone.desk, "isServed").mockResolvedValue(true);
  const run = (name, lastDigits, more = {}) => {
    const rows = lastDigits.map((last, index) => ({ line: index + 1, to: `+1415555010${last}`, facts: {}, ...more }));
    return runCampaign(phone, { name, goal: "Ask", consent: "yes", matchGoal: true }, rows);
  };
  /** Every row that will be rung, as its last digit and its goal. */
  async function waiting() {
    const rows = [];
    for (const { id } of await phone.desk.campaigns.list()) {
      for await (const { to, goal, status } of phone.desk.campaigns.results(id))
        if (status === "waiting") rows.push(`${to.at(-1)} ${goal}`);
    }
    return rows.sort();
  }
  return { run, waiting };
}

test("a renamed list takes the place of its unfinished run, so nobody waits in both", async () => {
  const { run, waiting } = await campaigns();
  await run("list.csv", [1, 2]);
  expect((await run("list (1).csv", [1, 2, 3])).campaign.total).toBe(3);
  expect(await waiting()).toEqual(["1 Ask", "2 Ask", "3 Ask"]);
});

test("someone on two lists with one task is left to the first", async () => {
  const { run, waiting } = await campaigns();
  await run("east.csv", [1, 2]);
  expect((await run("west.csv", [2, 3])).rungBefore).toBe(1);
  expect(await waiting()).toEqual(["1 Ask", "2 Ask", "3 Ask"]);
});

test("another list with the same file name does not cancel the first", async () => {
  const { run, waiting } = await campaigns();
  await run("list.csv", [1, 2]);
  await expect(run("list.csv", [3, 4])).rejects.toThrow("--name");
  expect(await waiting()).toEqual(["1 Ask", "2 Ask"]);
});

test("a row's own goal is stored, and makes it another errand", async () => {
  const { run, waiting } = await campaigns();
  await run("a.csv", [1], { goal: "Remind" });
  await run("b.csv", [1], { goal: "Invite" });
  expect(await waiting()).toEqual(["1 Invite", "1 Remind"]);
  await expect(run("c.csv", [2], { goal: "Say that the card is 4111 1111 1111 1111" })).rejects.toThrow("Line 1");
});
