import { join } from "node:path";
import { expect, test } from "vitest";
import { loadFacts } from "../../packages/runtime/outbound/facts-file.ts";
import { folderWith } from "../support/folders.ts";

const load = (content: string | Buffer) => loadFacts(join(folderWith({ "facts.yaml": content }), "facts.yaml"));

test("facts and secrets are kept as they were typed", async () => {
  const file = await load(`
account: 00417
long: 12345678901234567890
price: 79.90
code: 12e3
veteran: True
middle_name:
plans: [TV, 010]
facts:
  address: { zip: 02139, city: Oslo }
Secrets:
  pin: 0042
`);
  expect(file).toEqual({
    facts: {
      account: "00417",
      long: "12345678901234567890",
      price: "79.90",
      code: "12e3",
      veteran: "True",
      plans: "TV, 010",
      address_zip: "02139",
      address_city: "Oslo",
    },
    secrets: { pin: "0042" },
  });
});

test("the other sections are typed", async () => {
  const file = await load(`
limits:
  price: { max: "$1,200.50" }
  contract: { equals: no }
  months: { equals: 0 }
  day: { oneOf: [Monday, 3] }
owner_number: +14155550100
hold only: yes
voicemail: no
todo: Get a reference
resultSchema: { type: object, properties: { price: { minimum: 0 } } }
`);
  expect(file).toEqual({
    facts: {},
    secrets: {},
    limits: {
      price: { max: 1200.5 },
      contract: { equals: false },
      months: { equals: 0 },
      day: { oneOf: ["Monday", "3"] },
    },
    ownerNumber: "+14155550100",
    holdOnly: true,
    voicemail: false,
    todo: ["Get a reference"],
    resultSchema: { type: "object", properties: { price: { minimum: 0 } } },
  });
});

test.each([
  ["JSON with tabs", '{\r\n\t"facts": {\r\n\t\t"name": "Zoë O’Neil",\r\n\t\t"zip": 02139,\r\n\t}\r\n}'],
  ["UTF-16", Buffer.from("\ufeffname: Zoë O’Neil\nzip: 02139", "utf16le")],
  ["Windows-1252", Buffer.from("name: Zoë O\x92Neil\nzip: 02139", "latin1")],
])("%s reads the same", async (_, content) => {
  expect((await load(content)).facts).toEqual({ name: "Zoë O’Neil", zip: "02139" });
});

test.each([
  ["a: 1\nsecret:\n  word: x", ':2: unknown key "secret". Did you mean "secrets"?'],
  ["limit: 80", ':1: unknown key "limit". Did you mean "limits"?'],
  ["private:\n  word: x", ':1: unknown section "private"'],
  ["secrets:\nword: x", ':2: indent "word"'],
  ["secrets: 1234", ':1: "secrets" must be a set of names'],
  ["Limits:\n  price: 80", ":2: a limit is one of"],
  ["limits:\n  price:\n    maxx: 80", ':3: unknown key "maxx". Did you mean "max"?'],
  ['limits:\n  price: { max: "79,90" }', ':2: "max" must be a number'],
  ["limits:\n  price:\n", ":2: a limit is one of"],
  ["a: 1\nfacts:\n  a: 2", ':2: "a" is given twice'],
  ["maxCalls: 4", ':1: "maxCalls" must be at most 3'],
  ["My account is 00417", ":1: this must be a set of keys and values"],
  [`a: ${"x".repeat(1e6)}`, "limit of 1 MB"],
])("mistake %#", async (content, message) => {
  await expect(load(content)).rejects.toThrow(message);
});
