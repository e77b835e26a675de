import { chmodSync, lstatSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applyChanges, loadAgent } from "#runtime";
import { folderWith, markdown } from "../support/folders.ts";

const TURN = [
  { section: "turn", key: "minWaitMs", value: 352 },
  { section: "turn", key: "maxWaitMs", value: 2000 },
];
const BODY = "\nCafé rules:\n---\nturn:\n  minWaitMs: 1   \n";

async function applied(bytes, changes = TURN) {
  const folder = folderWith({ "agent.md": bytes });
  await applyChanges({ folder }, changes);
  return { bytes: readFileSync(join(folder, "agent.md")), agent: await loadAgent(folder) };
}

test.each([
  [
    "name:   'Shop'  # ours\n\n# The end",
    "name:   'Shop'  # ours\n\n# The end\nturn:\n  minWaitMs: 352\n  maxWaitMs: 2000",
  ],
  [
    "turn:\n    # Slow callers\n    minWaitMs:  500   # was 300\n\nname: Shop",
    "turn:\n    # Slow callers\n    minWaitMs:  352   # was 300\n    maxWaitMs: 2000\n\nname: Shop",
  ],
  ["turn: # none yet\nname: Shop", "turn: # none yet\n  minWaitMs: 352\n  maxWaitMs: 2000\nname: Shop"],
  ["turn:\n  minWaitMs: # unset\nname: Shop", "turn:\n  minWaitMs: 352 # unset\n  maxWaitMs: 2000\nname: Shop"],
  ['turn: {"minWaitMs": "9"} # why\nname: Shop', 'turn: {"minWaitMs": 352, maxWaitMs: 2000} # why\nname: Shop'],
  ["name: Shop\nturn: {}", "name: Shop\nturn: { minWaitMs: 352, maxWaitMs: 2000 }"],
  ["{ name: Shop }", "{ name: Shop, turn: { minWaitMs: 352, maxWaitMs: 2000 } }"],
  [
    "  name: Shop\n  hours: |\n    All day",
    "  name: Shop\n  hours: |\n    All day\n  turn:\n    minWaitMs: 352\n    maxWaitMs: 2000",
  ],
  [
    "name: Shop\nturn:\n\u00a0\u00a0minWaitMs: 9",
    "name: Shop\nturn:\n\u00a0\u00a0minWaitMs: 352\n\u00a0\u00a0maxWaitMs: 2000",
  ],
])("only the settings change in %j", async (before, after) => {
  const { bytes, agent } = await applied(markdown(before, BODY));
  expect(`${bytes}`).toBe(markdown(after, BODY));
  expect(agent.turn).toEqual({ minWaitMs: 352, maxWaitMs: 2000 });
});

test.each([
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["CR", (text) => Buffer.from(text.replaceAll("\n", "\r"))],
  ["a byte-order mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("a file with %s stays so", async (_, saved) => {
  const { bytes } = await applied(saved(markdown("name: Café\nturn:\n  minWaitMs: 9", BODY)));
  expect(bytes).toEqual(saved(markdown("name: Café\nturn:\n  minWaitMs: 352\n  maxWaitMs: 2000", BODY)));
});

test.each([
  "model:\n  keyEnv: OLD_KEY\n  name: old\n  headers:\n    x-team: a # theirs\nname: Shop",
  "model: { keyEnv: OLD_KEY, name: old, headers: { x-team: a } }\nname: Shop",
])("another server's settings are kept as comments, and a name stays text, in %j", async (before) => {
  const name = "é, #1: {x}";
  const changes = [
    { key: "name", value: name },
    { key: "url", value: "http://127.0.0.1:1/v1" },
    { key: "keyEnv" },
    { key: "headers" },
  ];
  const { bytes, agent } = await applied(
    markdown(before),
    changes.map((change) => ({ section: "model", ...change })),
  );
  expect(agent.model).toEqual({ name, url: "http://127.0.0.1:1/v1", stallMs: 2500, slowTokens: 500 });
  expect(`${bytes}`).toMatch(/\n# +keyEnv: OLD_KEY.*\n#.*x-team: a/s);
});

test("a value that an anchor shares is not changed behind its other user's back", async () => {
  const text = markdown("name: Shop\nturn: { minWaitMs: &wait 900 }\nlimits: { fillerMs: *wait }");
  const folder = folderWith({ "agent.md": text });
  await expect(applyChanges({ folder }, TURN)).rejects.toThrow("by hand: turn.minWaitMs: 352; turn.maxWaitMs: 2000.");
  expect(readFileSync(join(folder, "agent.md"), "utf8")).toBe(text);
});

test("a link stays a link, and the file keeps its permissions", async () => {
  const folder = folderWith({ "agent.md": markdown("name: Shop") });
  const [link, file] = [join(folder, "agent.md"), join(folder, "real.md")];
  renameSync(link, file);
  symlinkSync(file, link);
  chmodSync(file, 0o640);
  await applyChanges({ folder }, TURN);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777, readdirSync(folder).length]).toEqual([
    true,
    0o640,
    2,
  ]);
  expect(readFileSync(file, "utf8")).toContain("minWaitMs: 352");
});
