import { expect, onTestFinished } from "vitest";
import { serveApi } from "#runtime";
import { DONE, HELLO, linesOf, openOffice } from "../cards/office.ts";
import { browserTest, consolePages } from "../support/browser.ts";

const MARKUP = "<marquee>news</marquee>";
const MENUS = [
  `Thank you for calling Northwind Cable. For ${MARKUP}, press 1. For billing, press 2.`,
  "Please enter your account number, followed by the pound key.",
  HELLO,
];
const TASK = { goal: "Ask for a discount on my bill", facts: { accountNumber: "44718203", occupation: "veteran" } };

const open = consolePages();

browserTest("a card shows its route, prices and contradictions, takes approvals, and leads to its calls", async () => {
  const office = await openOffice();
  const call = (...words) => office.call(TASK, [...MENUS, "What is your occupation?", ...words]);
  await call("Veterans get a discount.", "Can I have the PIN?");
  for (const price of [60, 72, 95])
    await call(`Sorry, we don't have a discount for veterans. It is $${price} a month.`, DONE);
  const { route } = await office.card();
  await office.call(TASK, [HELLO, "What is your mother's maiden name?"]);
  await office.learning.learn();
  const { dataDir } = office.database;
  const api = await serveApi({ ...office, agents: [office.agent] }, { port: 0, dataDir, env: {} });
  onTestFinished(api.close);

  const page = await open(api, "learning");
  const itemOf = (hasText) => page.getByRole("listitem").filter({ hasText });
  await itemOf("maiden name").getByRole("button", { name: "Reject" }).click();
  await itemOf("occupation").getByRole("button", { name: "Approve" }).click();
  await page.getByText("Waiting for your approval").waitFor({ state: "detached" });
  const card = await office.card();
  expect(linesOf(card, "asks")).toContain("occupation");
  expect(linesOf(card, "asks", "overruled")).toContain("mother's maiden name");

  await page.getByRole("table").getByRole("link").click();
  await page.getByRole("img", { name: "From $60 to $95, usually $72" }).waitFor();
  await page.getByText("1 call showed otherwise").waitFor();
  const steps = page.getByRole("list", { name: "Route" });
  expect(await steps.innerText()).toMatch(/Billing.*<marquee>news<\/marquee>.*Key in the account number, then #/s);
  expect(await page.locator("marquee").count()).toBe(0);
  await page.getByLabel("Add a line").fill("Ask for the loyalty team");
  await page.getByRole("button", { name: "Add" }).click();
  await itemOf("loyalty team").getByText("Yours").waitFor();

  await steps.getByRole("link").last().click();
  expect(page.url()).toContain(`#/calls/${route.steps[1].callId}?at=${route.steps[1].atMs}`);
  await page.getByRole("region", { name: "Transcript" }).getByText("Please enter your account number").waitFor();
});
