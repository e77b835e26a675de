import { expect, test } from "vitest";
import { policyOf, runCallStart } from "#agent";
import { loadAgent } from "#runtime";
import { endpointOf, twilioSettingsOf } from "../../packages/runtime/environment.ts";
import { folderWith, markdown } from "../support/folders.ts";

const AGENT = { "agent.md": markdown("name: Test") };
const agentWith = (lines, body) => ({ "agent.md": markdown(`name: Test\n${lines}`, body) });
const skillWith = (steps) => ({
  ...AGENT,
  "tools.js": 'export default { book: { description: "Books.", run() {} } };',
  "skills/a/SKILL.md": markdown(`name: a\ndescription: A.\nexamples: [hello]\nsteps:\n${steps}`),
});
const toolsWith = (source) => ({ ...AGENT, "tools.ts": source });

async function problemsOf(files) {
  const folder = folderWith(files);
  const error = await loadAgent(folder).then(
    () => new Error("The folder was accepted."),
    (thrown) => thrown,
  );
  return error.message.replaceAll(`${folder}/`, "");
}

test("a name is all that an agent needs", async () => {
  const agent = await loadAgent(folderWith(AGENT));
  expect(agent).toMatchObject({ name: "Test", tools: [], procedures: [], fillers: true, numbers: [] });
  expect(agent.greeting).toContain("an AI assistant");
});

test.each([
  [{}, "agent.md: no such file. An agent is a folder"],
  [{ "agent.md": "name: Test" }, 'agent.md:1: the file must start with a line of "---"'],
  [{ "agent.md": "---\nname: Test\nHello" }, "agent.md:1: the front matter never ends"],
  [{ "agent.md": markdown("voice: john") }, 'agent.md:1: "name" is missing.'],
  [agentWith("", "x".repeat(1_000_001)), "larger than the limit of 1 MB"],
  [agentWith("\ngreting: Hi"), 'agent.md:4: unknown key "greting". Did you mean "greeting"?'],
  [agentWith("model:\n  ulr: http://a"), 'agent.md:4: unknown key "ulr". Did you mean "url"?'],
  [agentWith("model:\n  keyEnv: sk-abc"), 'agent.md:4: "keyEnv" takes the name of an environment variable'],
  [agentWith("voice: kristen"), 'agent.md:3: "voice" cannot be "kristen". Did you mean "kristin"?'],
  [agentWith("timezone: America/New_Yrok"), 'Did you mean "America/New_York"?'],
  [agentWith("fillers: sometimes"), 'agent.md:3: "fillers" must be true or false.'],
  [agentWith("fallback: 911"), 'agent.md:3: "911" is not a full phone number'],
  [agentWith("fallback: +1 900 555 0100"), "premium-rate"],
  [agentWith("greeting: Note: we are closed"), "agent.md:3: a colon in text starts a new key"],
  [agentWith("greeting: {{agent}}"), "agent.md:3: text that starts with {{ needs quotes"],
  [agentWith("greeting: Ring bell #4 when you come"), "agent.md:3: YAML drops all from the #"],
  [agentWith("name: Again"), "agent.md:3: this key is given twice"],
  [agentWith("model:\n\tname: a"), "agent.md:4: indent with spaces"],
  [
    agentWith("vars: { city: Salem }", "\nOne.\nIn {{cty}}."),
    'agent.md:7: unknown variable "cty". Did you mean "city"?',
  ],
  [skillWith("  - run: bok"), 'SKILL.md:6: unknown tool "bok". Did you mean "book"?'],
  [
    skillWith("  - ask: When?\n    slot: day\n    type: dat"),
    'SKILL.md:8: "type" cannot be "dat". Did you mean "date"?',
  ],
  [skillWith("  - ask: When?\n    type: date"), 'SKILL.md:6: "slot" is missing.'],
  [skillWith("  - ask: Which?\n    slot: a\n    type: choice"), 'SKILL.md:8: a choice needs "options" or "from".'],
  [skillWith("  - sya: Hello"), 'Did you mean "say"?'],
  [skillWith("  - say: On {{day}}."), 'SKILL.md:6: unknown variable "day"'],
  [skillWith("  - say: On {{today | dates}}."), 'unknown format "dates". Did you mean "date"?'],
  [skillWith("  - run: book\n    on:\n      taken: { askAgain: time }"), 'SKILL.md:8: no earlier step asks for "time"'],
  [{ ...AGENT, "skills/a.md": "" }, "a skill is a folder"],
  [toolsWith("export default {\n  a: {\n    run( },\n};"), "tools.ts:3:"],
  [toolsWith('\n\nthrow new Error("no database");'), "tools.ts:3: no database"],
  [
    toolsWith('export default {\n  a: {\n    description: "A.",\n    readonly: true,\n    run() {},\n  },\n};'),
    'tools.ts:4: unknown key "readonly". Did you mean "readOnly"?',
  ],
  [toolsWith('export default { a: { description: "A." } };'), '"run" must be a function.'],
  [
    toolsWith('export default { a: { description: "A.", parameters: { type: "string" }, run() {} } };'),
    '"parameters" cannot be used',
  ],
  [toolsWith('export default { end_call: { description: "A.", run() {} } };'), "is built in"],
  [
    toolsWith(
      'export default { a: { description: "A.", confirm: "On {{dya}}?", parameters: { type: "object", properties: { day: {} } }, run() {} } };',
    ),
    'Did you mean "day"?',
  ],
  [toolsWith("export const book = {};"), "no tools are exported"],
])("mistake %# is reported with its place and a remedy", async (files, message) => {
  expect(await problemsOf(files)).toContain(message);
});

test("the mistakes of all files are reported together", async () => {
  const problems = await problemsOf({
    ...skillWith("  - sya: Hi"),
    ...agentWith("vioce: john"),
    "tools.js": "export default 3;",
  });
  for (const file of ["agent.md:3", "tools.js:1", "SKILL.md:6"]) expect(problems).toContain(file);
});

test("a file as people save and type it gives the same agent as a clean one", async () => {
  const clean = agentWith(
    'numbers: ["+14155550100"]\nfallback: "+442079460000"\ndial: { countries: GB }\nfillers: false\nvars: { code: "00417" }',
    "One.\nTwo.",
  );
  const typed =
    "\uFEFF\r\n--- \r\nname: Test  # shown in logs\r\nnumbers: +14155550100\r\nfallback: +44 (0)20 7946-0000\r\nfillers:\u00a0No\r\ndial:\r\n  countries: uk\r\ngreeting:\r\nvars: { code: 00417 }\r\n---\t\r\n\r\nOne.\r\nTwo.\r\n";
  const [expected, actual] = await Promise.all(
    [clean, { "agent.md": typed }].map((files) => loadAgent(folderWith(files))),
  );
  expect({ ...actual, folder: "", locate: "" }).toEqual({ ...expected, folder: "", locate: "" });
});

const TOOLS = `import { z } from "zod";
const count: number[] = [];
export default {
  zod: { description: "A.", parameters: z.object({ n: z.number() }), run: ({ n }, call) => [count.push(n), call.from] },
  json: { description: "B.", parameters: { type: "object", properties: { n: { type: "number" } }, required: ["n"] }, run: ({ n }) => n },
  odd: { description: "C.", run: () => 10n },
  broken: { description: "D.", async run() { throw new Error("no line to the diary"); } },
};`;

test.each([
  ["zod", { n: 1 }, { status: "ok", value: [1, "+1"] }],
  ["json", { n: 2 }, { status: "ok", value: 2 }],
  ["odd", {}, { status: "ok", value: "10n" }],
  ["zod", { n: "1" }, { status: "failed", error: expect.stringMatching(/expected number.*at n/s) }],
  ["json", "{not json", { status: "failed", error: expect.stringContaining("expected object") }],
  ["jsno", {}, { status: "failed", error: 'There is no tool "jsno". Did you mean "json"?' }],
  ["broken", {}, { status: "failed", error: "no line to the diary" }],
])("the tool %s with %j", async (name, args, result) => {
  const { tools } = await loadAgent(folderWith(toolsWith(TOOLS)));
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const { error } = policyOf(byName, { name, args });
  expect(error ? { status: "failed", error } : await byName.get(name).run(args, { from: "+1" })).toEqual(result);
});

test("onCallStart has a time limit, and what it returns is checked", async () => {
  await expect(runCallStart(() => new Promise(() => {}), {})).rejects.toThrow("longer than 2000 ms");
  await expect(runCallStart(() => ({ var: {} }), {})).rejects.toThrow('Did you mean "vars"?');
});

test("OPENAI_API_KEY goes only to the host that it was set for", async () => {
  const env = { OPENAI_API_KEY: "secret", SEALINE_MODEL: "m", OWN_KEY: "own" };
  const keyFor = async (lines, more) => {
    const { model, locate } = await loadAgent(folderWith(agentWith(lines)));
    return endpointOf(model, { ...env, ...more }, (...path) => locate(["model", ...path]))?.key;
  };
  expect(await keyFor("")).toBe("secret");
  expect(await keyFor("model: { url: 'http://127.0.0.1:1/v1' }")).toBeUndefined();
  expect(await keyFor("model: { url: 'http://127.0.0.1:1/v1' }", { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" })).toBe(
    "secret",
  );
  expect(await keyFor("model: { url: 'http://127.0.0.1:1/v1', keyEnv: OWN_KEY }")).toBe("own");
  await expect(keyFor("model: { keyEnv: ABSENT }")).rejects.toThrow(/agent\.md:3: ABSENT is not set/);
});

test("the public address is read as people paste it", () => {
  const read = (SEALINE_PUBLIC_URL) => twilioSettingsOf({ SEALINE_PUBLIC_URL }).publicUrl;
  for (const url of ["https://a.example/", " https://a.example/twilio/voice"])
    expect(read(url)).toBe("https://a.example");
  expect(() => read("a.example")).toThrow("must start with https://");
});

test("a vocabulary past its limit is refused", async () => {
  const terms = Array.from({ length: 2001 }, (_, index) => `term${index}`);
  const folder = folderWith({ "agent.md": markdown(`name: A\nvocabulary: [${terms}]`) });
  await expect(loadAgent(folder)).rejects.toThrow(/agent\.md:3: .*at most 2000 terms/);
});
