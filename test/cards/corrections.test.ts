import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CANCEL, COMPANY, DONE, HELLO, linesOf, openOffice } from "./office.ts";

const TASK = { ...CANCEL, facts: { "account number": "44718203", zip: "94110" } };
const SCRIPT = [HELLO, "Can I have the account number and the zip code?", "It is $30 a month.", DONE];

const corrected = (text) =>
  text
    .replace("- zip code", "- billing address")
    .replace("- $30", "- $25.50")
    .replace("## Rules\n", "## Rules\n\n- They don’t refund a *part* month\n  or a <deposit>.\n")
    .replace("# Cancel subscription", "# Leave the café club")
    .concat("\n## Hours\nMornings are quiet.\n");

function expectCorrected(card) {
  expect(["asks", "rules", "notes"].map((section) => linesOf(card, section))).toEqual([
    ["account number", "billing address"],
    ["They don’t refund a *part* month or a <deposit>."],
    ["Hours: Mornings are quiet."],
  ]);
  expect([card.errand.normalize(), card.prices.usual]).toEqual(["Leave the café club", 25.5]);
}

async function taughtOffice() {
  const office = await openOffice();
  const { log } = await office.call(TASK, SCRIPT);
  return { ...office, log, file: (await office.card()).file };
}

test.each([
  ["as it is", (text) => text],
  ["from Notepad", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  [
    "with other bullets and spaces",
    (text) => text.replace(/^- /gm, "*\u00a0 ").replaceAll("\n", "  \n").normalize("NFD"),
  ],
])("a correction that is saved %s stays through later calls", async (_, save) => {
  const office = await taughtOffice();
  office.edit(office.file, (text) => save(corrected(text)));
  expect((await office.task(TASK)).missing).toEqual(["billing address"]);
  for (const round of [1, 2]) {
    await office.keep(office.log);
    const card = await office.card();
    expectCorrected(card);
    expect(office.read(office.file)).toContain(`${round + 1} of ${round + 1} calls`);
  }
  expect(office.problems).toEqual([]);
});

test("a correction reaches other servers, outlasts its file and the database, and can be taken back", async () => {
  const office = await taughtOffice();
  const other = await openOffice({ beside: office });
  await other.learning.learn();
  office.edit(office.file, corrected);
  await office.learning.learn();
  expectCorrected(await (await openOffice({ beside: office, folder: other.agent.folder })).card());
  rmSync(office.learned, { recursive: true });
  expectCorrected(await office.card());
  expect(office.read(office.file)).toBe(other.read(office.file));

  const fresh = await openOffice();
  cpSync(office.learned, fresh.learned, { recursive: true });
  await fresh.learning.learn();
  expect(fresh.read(office.file)).toBe(office.read(office.file));
  await fresh.keep(office.log);
  expect(await fresh.cards()).toHaveLength(1);
  expectCorrected(await fresh.card());

  office.edit(office.file, (text) => text.replace("- billing address", "- Zip code").replace("- $25.50", ""));
  await office.learning.learn();
  expect(linesOf(await other.card(), "asks")).toEqual(["account number", "Zip code"]);
  expect((await other.card()).prices.usual).toBe(30);
});

test("a mistake is named by its line, and the file is left alone until it is mended", async () => {
  const office = await taughtOffice();
  office.edit(office.file, (text) => corrected(text).replace("$25.50", "cheap"));
  const typed = office.read(office.file);
  await office.keep(office.log);
  await office.learning.learn();
  const line = typed.split("\n").indexOf("- cheap") + 1;
  expect(office.problems).toEqual([expect.stringContaining(`${office.file}:${line}: "cheap" is no price`)]);
  expect(office.read(office.file)).toBe(typed);
  office.edit(office.file, (text) => text.replace("cheap", "25.50"));
  expectCorrected(await office.card());
});

test("a card can be written before any call", async () => {
  const office = await openOffice();
  mkdirSync(join(office.learned, COMPANY), { recursive: true });
  writeFileSync(join(office.learned, COMPANY, "leaving.md"), "# Cancel a subscription\n## They ask for\n- PIN\n");
  expect((await office.task(CANCEL)).missing).toEqual(["PIN"]);
  await office.call(CANCEL, [HELLO, DONE]);
  expect(await office.cards()).toMatchObject([{ file: `${COMPANY}/leaving.md`, statistics: { calls: 1 } }]);
});

test("with a folder that cannot be written, calls still learn", async () => {
  const office = await openOffice({ files: { knowledge: "A file stands where the folder would." } });
  await office.call(TASK, SCRIPT);
  await office.learning.learn();
  expect(office.problems).toEqual([expect.stringContaining("Cannot write the cards")]);
  expect((await office.task(CANCEL)).missing).toEqual(["account number", "zip code"]);
});
