// Errands over real audio: the simulated carrier, Twilio's protocol and the real speech models.
import { afterAll, expect, test } from "vitest";
import { EmbeddedSpeech, loadAgent, loadScenarios, simulate } from "#runtime";
import { loadCompanies } from "../../packages/runtime/simulated-network.ts";
import { folderWith, markdown } from "../support/folders.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

const SLOW = 600_000;
const AGENT = { "agent.md": markdown("name: Helper\ndial: { onBehalfOf: Dana Lee, countries: US }") };
const company = (scenes) => ({ "companies/acme.yaml": `number: +1 415 555 0142\nscenes:\n${scenes}` });

async function run(files, yaml) {
  const folder = folderWith({ ...AGENT, ...files, "scenarios/a.yaml": yaml });
  const [scenario] = await loadScenarios(folder, ["a"]);
  const result = await simulate(folder, scenario, { speech, env: {} });
  return { ...result, failures: result.failures.map((failure) => failure.replace(`${folder}/scenarios/`, "")) };
}

test(
  "FR-28: keys register across Twilio's stream restarts, in one call with one log, and the owner is then connected",
  async () => {
    const { failures, log } = await run(
      company(`  main: { menu: "For sales, press one. For billing, press two.", keys: { 2: pin } }
  pin: { menu: "Please enter your pass code, followed by the pound key.", keys: { "7391#": desk } }
  desk: { person: [{ ask: "Hello, how can I help you?", needs: never }] }`),
      `company: acme
errand: { goal: Ask about my bill, holdOnly: true, ownerNumber: +1 415 555 0177, secrets: { PIN: 7391 } }
expect: { keys: [2, "SECRET1#"], status: connected, outcome: transferred, companyHears: please hold }`,
    );
    expect(failures).toEqual([]);
    expect(log.filter(({ type }) => type === "call_start")).toHaveLength(1);
    expect(log.flatMap(({ by }) => by ?? [])).toEqual(["menu", "person"]);
    expect(JSON.stringify(log)).not.toMatch(/"7391|7391"| 7391/);
  },
  SLOW,
);

test(
  "a screener and then voicemail are both heard to be told who calls, and each expectation of an errand can fail",
  async () => {
    const { failures } = await run(
      company(`  screen: { screener: "Please say your name and why you are calling.", next: box }
  box: { voicemail: ["Please leave a message after the tone.", beep] }`),
      `company: acme
errand: { goal: Book a table }
expect:
  companyHears: [book a table, try again later, never said]
  status: done
  keys: 1
  fields: { price: 1 }`,
    );
    expect(failures).toEqual([
      "a.yaml:5: expected the status done, but it was voicemail: Left a message on voicemail.",
      "a.yaml:7: expected price to be 1, but it was not noted.",
      "a.yaml:6: expected the keys 1, but they were none.",
      expect.stringMatching(
        /^a\.yaml:4: expected the company to hear "never said", but it heard .*on behalf.*on behalf/,
      ),
    ]);
  },
  SLOW,
);

test(
  "an inbound caller is taken back when the fallback does not answer",
  async () => {
    const { failures } = await run(
      { "agent.md": markdown("name: Shop\ngreeting: Hello.\nfallback: +1 415 555 0199\nlimits: { ringMs: 5000 }") },
      `transferAnswered: false
steps:
  - press: "0#"
    expect: { audible: nobody answered }
  - say: That will be all for today, thank you.
expect: { outcome: completed }`,
    );
    expect(failures).toEqual([]);
  },
  SLOW,
);

test.each([
  [
    "  main: { menu: Hi, keys: { 1: biling } }\n  billing: { voicemail: Hi }",
    /acme\.yaml:3: unknown scene "biling". Did you mean "billing"/,
  ],
  ["  main: { menu: Hi, hold: Hi }", /acme\.yaml:3: a scene is one of/],
  ["  main: { voicemail: { audio: gone.wav } }", /acme\.yaml:3: there is no audio file "gone.wav"/],
  ["  main: { person: [{ needs: x }] }", /acme\.yaml:3: a line has either/],
])("a company with %j is refused", async (scenes, problem) => {
  await expect(loadCompanies(await loadAgent(folderWith({ ...AGENT, ...company(scenes) })))).rejects.toThrow(problem);
});

test.each([
  ["transfers: { help: 911 }", /agent\.md:4: .*Emergency/],
  ["transfers: { help: +1 900 555 0199 }", /agent\.md:4: .*premium/],
  ["transfers: { help: +44 20 7946 0000 }", /agent\.md:4: .*United Kingdom/],
  ['transfers: { help: "sip:911@example.com" }', /agent\.md:4: .*emergency/],
  ["transfers: { owner: +1 415 555 0150 }", /agent\.md:4: the name "owner" is taken/],
  ["transfers: { help: { extension: 12 } }", /agent\.md:4: a destination has either/],
  ["fallback: +44 20 7946 0000", /agent\.md:4: .*United Kingdom/],
])("an agent with %j does not load", async (setting, problem) => {
  const folder = folderWith({ "agent.md": markdown(`name: Shop\nnumbers: +1 415 555 0100\n${setting}`) });
  await expect(loadAgent(folder)).rejects.toThrow(problem);
});
