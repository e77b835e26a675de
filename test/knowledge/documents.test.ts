import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesOn, readDocument } from "#agent";
import { inContext } from "#search";
import { folderWith } from "../support/folders.ts";

const read = async (name, content) => (await readDocument(join(folderWith({ [name]: content }), name))).map(inContext);
const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name));

const GUIDE = `# Guide

## Parking
Dr. Lee's lot is **free** after 6 p.m. on weekdays.

## Prices
| Item | Cost |
|---|---|
| Wash | $10 |
| Wax | $25 |
`;
const PASSAGES = [
  "Guide, Parking: Dr. Lee's lot is free after 6 p.m. on weekdays.",
  "Guide, Prices: Item: Wash, Cost: $10.",
  "Guide, Prices: Item: Wax, Cost: $25.",
];

test.each([
  ["Markdown", "a.md", GUIDE],
  ["Markdown from Windows", "A.MD", Buffer.from(`\ufeff${GUIDE.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["Markdown with hard spaces", "a.md", GUIDE.replaceAll(" ", "\u00a0")],
  ["Markdown with bold headings", "a.md", GUIDE.replace(/## (.*)/g, "**$1**\n")],
  ["Markdown with front matter and a comment", "a.md", `---\nsecret: 1\n---\n<!-- draft -->\n${GUIDE}`],
  [
    "HTML",
    "a.html",
    `<head><title>x</title><style>p{}</style></head><nav><a>Home</a></nav><h1>Guide</h1><h2>Parking</h2>
    <p>Dr.&nbsp;Lee&#39;s lot is <b>free</b> after 6 p.m. on weekdays.<p hidden>Old<script>x()</script></p>
    <h2>Prices</h2><table><tr><th>Item<th>Cost<tr><td><p>Wash</p><td>$10<tr><td>Wax<td>$25</table>`,
  ],
  ["Word", "a.docx", fixture("guide.docx")],
])("%s gives passages under their headings", async (_, name, content) => {
  expect(await read(name, content)).toEqual(PASSAGES);
});

test.each([
  [
    "guide.txt",
    "Parking\nThe lot behind the building is free on weekdays and on\nSaturdays.\n\nDogs\nThey are welcome.\n",
  ],
  ["guide.pdf", fixture("guide.pdf")],
])("%s has its headings found and its lines joined", async (name, content) => {
  expect(await read(name, content)).toEqual([
    "guide, Parking: The lot behind the building is free on weekdays and on Saturdays.",
    "guide, Dogs: They are welcome.",
  ]);
});

test.each([
  ["commas", 'Item,Cost\n"Wash, full",$10\n'],
  ["semicolons", "Item;Cost\r\nWash, full;$10\r\n;\r\n"],
  ["a named separator", "sep=|\nItem|Cost\nWash, full|$10"],
])("a sheet with %s names the columns in each row", async (_, content) => {
  expect(await read("price-list.csv", content)).toEqual(["price list: Item: Wash, full, Cost: $10."]);
});

test("notes above a sheet's header are kept, and are not taken for it", async () => {
  expect(await read("a.csv", "Made by,Sales\n\nItem,Cost,Time\nWash,$10,1½ hours\nWax,$25")).toEqual([
    "a: Made by, Sales.",
    "a: Item: Wash, Cost: $10, Time: 1½ hours.",
    "a: Item: Wax, Cost: $25.",
  ]);
});

test("a list of bare names stays one passage", async () => {
  expect(await read("a.txt", "We take:\nAetna\nCigna\nBring your card.")).toEqual([
    "a: We take: Aetna. Cigna. Bring your card.",
  ]);
});

test("a table that has no header loses no row", async () => {
  expect(await read("hours.csv", "Monday,9 AM\nTuesday,10 AM")).toEqual([
    "hours: Monday, 9 AM.",
    "hours: Tuesday, 10 AM.",
  ]);
});

test("no word is lost from a long text, a bare heading or a keypad code", async () => {
  const words = Array.from({ length: 3000 }, (_, index) => `w${index}${index % 500 === 0 ? "." : ""}`).join(" ");
  const parts = await readDocument(
    join(folderWith({ "a.md": `${words}\n\nDial *72 or #793#.\n# Closed today` }), "a.md"),
  );
  const text = parts.flatMap(({ sentences }) => sentences).join(" ");
  expect(text.replaceAll(".", "")).toBe(`${words.replaceAll(".", "")} Dial *72 or #793# Closed today`);
  expect(Math.max(...parts.map(({ sentences }) => sentences.join(" ").length))).toBeLessThan(410);
});

test.each([
  ["menu.xlsx", "x", /menu\.xlsx: this kind of file cannot be searched\. Save it as one of .*\.csv/],
  ["broken.pdf", "x", /broken\.pdf: it cannot be read: /],
  ["broken.docx", "x", /broken\.docx: it cannot be read: /],
  ["picture.md", Buffer.from([0x89, 0x50, 0, 0, 1]), /picture\.md: .*not text/],
  ["huge.txt", "x".repeat(5_000_001), /huge\.txt: .*limit of 5 MB/],
])("%s is refused by name", async (name, content, error) => {
  await expect(read(name, content)).rejects.toThrow(error);
});

test("links lead neither out of a shelf nor into the cards", async () => {
  const folder = folderWith({
    "agent.md": "x",
    "knowledge/a.md": "x",
    "knowledge/_draft.md": "x",
    "knowledge/.hidden/real.md": "x",
    "knowledge/learned/+1/card.md": "x",
    "knowledge/learned/+1/route.json": "x",
    "knowledge/learned/+2/card.md": "x",
  });
  const links = {
    "inside.md": ".hidden/real.md",
    "out.md": "../agent.md",
    "card.md": "learned/+1/card.md",
    cards: "learned",
    loop: ".",
    "learned/+1/other.md": "../+2/card.md",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "knowledge", name));
  async function list(cards) {
    const all = [];
    for await (const file of filesOn({ name: "", folder, cards })) all.push(file.source ?? file.problem);
    return all;
  }
  expect(await list()).toEqual(["a.md", "inside.md", expect.stringMatching(/out\.md: this link leads out of/)]);
  expect(await list("+1")).toEqual(["learned/+1/card.md", expect.stringMatching(/other\.md: this link leads out of/)]);
});
