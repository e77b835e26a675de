import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { dialRules } from "#agent";
import { readList, spreadsheetRows } from "#dialer";
import { dialSettings } from "../../packages/agent/dial-settings.ts";

const dial = dialSettings.dial.parse({});
const rules = { ...dialRules({ numbers: ["+14155550199"], dial }), hours: dial.hours, now: new Date("2027-07-01") };
const read = (list: string | Buffer) => readList(Buffer.from(list), rules);

const CLEAN = "first_name,phone,consent,account\nZoë O’Neil,+14155550100,yes,00417\nBo,+12125550101,yes,\n";

test.each([
  ["clean", CLEAN],
  ["semicolons", CLEAN.replaceAll(",", ";")],
  ["tabs in UTF-16", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["Windows-1252", Buffer.from(CLEAN.replace("’", "\x92"), "latin1")],
  ["sep=", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  ["titles", `Phone list,,,\n2027-01-02,,,\n"Exported 2027-01-02, by Sam"\n,,,\n${CLEAN}`],
  ["empty rows", `\n${CLEAN.replaceAll("\n", "\n,,,\n \n")}`],
  ["other names", CLEAN.replace(/.*/, "First Name , Mobile No.,Opt-In,ACCOUNT")],
  ["spaces and quotes", CLEAN.replace(/[^,\n]+/g, ' "$&" ')],
])("a list with %s reads the same", async (_, list) => {
  const { rows, bad } = await read(list);
  expect(bad).toEqual([]);
  expect(rows).toMatchObject([
    { to: "+14155550100", consent: "yes", facts: { first_name: "Zoë O’Neil", account: "00417" } },
    { to: "+12125550101", facts: { first_name: "Bo" } },
  ]);
});

test("bad rows are listed by their lines, and a number is called once", async () => {
  const { rows, bad, duplicates } = await read(
    [
      "note,phone,consent,time zone",
      '"two\r\nlines",415 555 0100,2026-11-03,',
      "",
      "a,1.41556E+10,yes,",
      "b,(415) 555-0100,yes,",
      "c,4155550101,,",
      "d,4155550102,declined 2026-11-03,",
      "e,4155550103,yes,Mars",
      "f,4155550104,yes,Eastern",
      "g,8005550100,yes,",
      "h,911,yes,",
      "Smith, Jo,4155550105,yes,UTC",
      "i,,yes,",
      "j,4155550102,yes,",
      '"k,4155550106,yes,',
      'l",4155550107,yes,',
    ].join("\r\n"),
  );
  expect(rows).toMatchObject([
    { line: 2, to: "+14155550100" },
    { line: 10, timezone: "America/New_York" },
  ]);
  expect(duplicates).toEqual([{ line: 6, firstLine: 2 }]);
  const why = {
    5: "spreadsheet",
    7: "no consent",
    8: "has not consented",
    9: "unknown time zone",
    11: "share no calling hours",
    12: "Emergency",
    13: "more cells",
    14: "no phone number",
    15: "line 8 says",
    16: "stray quotation mark",
  };
  expect(bad).toEqual(
    Object.entries(why).map(([line, part]) => ({ line: +line, problem: expect.stringContaining(part) })),
  );
});

test("a row that says mobile is not taken for the header", async () => {
  const { rows, bad } = await read("phone,kind,consent\nunknown,mobile,yes\n4155550100,mobile,yes");
  expect([rows, bad]).toMatchObject([[{ line: 3 }], [{ line: 2 }]]);
});

test("consent is a yes to calls, and nothing less", async () => {
  expect((await read("4155550100\n4155550101\n")).rows).toHaveLength(2);
  expect((await read("phone,consent\n4155550100,no\n4155550101,ask Sam\n")).rows).toEqual([]);
  expect(await read("phone,email consent\n4155550100,yes")).toMatchObject({ hasConsent: false });
  const { rows } = await read("phone,Do Not Call\n4155550100,TRUE\n4155550101,FALSE\n");
  expect(rows).toMatchObject([{ to: "+14155550101" }]);
});

test.each([
  ["", "is empty"],
  ["name,email\nBo,bo@example.com", "no column of phone numbers"],
  ["Home phone,Work phone,consent\n", "both"],
  ['phone,consent\n4155550100,yes\n"4155550101,yes\n4155550102,yes\n', "Line 3"],
  [`phone${",a".repeat(200)}`, "200 columns"],
  ["PK\x03\x04\0\0", "not a CSV"],
])("%j cannot be read", async (list, why) => {
  await expect(read(list)).rejects.toThrow(why);
});

test("a list past the limit is refused", async () => {
  await expect(read(Buffer.alloc(50_000_001))).rejects.toThrow("50 MB");
});

test("results run no formula in a spreadsheet, lose no digit, and can be read as a list again", async () => {
  const csv = spreadsheetRows([
    ["phone", "=b", ..."cdefghi"],
    ["+14155550100", '=HYPERLINK("x")', " @SUM(1)", "00417", -5, "a;=1+1", { a: 1 }, false, null],
  ]);
  expect(parse(csv)).toEqual([
    ["phone", "'=b", ..."cdefghi"],
    ["'+14155550100", `'=HYPERLINK("x")`, "' @SUM(1)", "'00417", "-5", "a;=1+1", '{"a":1}', "false", ""],
  ]);
  expect(csv).toContain('"a;=1+1"');
  expect((await read(csv)).rows).toMatchObject([{ to: "+14155550100" }]);
});
