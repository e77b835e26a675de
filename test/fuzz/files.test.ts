// The files that people write or record. Each is read to a sane value, or refused with its name and the cause.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { dialRules, FileError, readDocument } from "#agent";
import { readAudio } from "#audio";
import { ListError, readList } from "#dialer";
import { changeIn, readCard } from "#learning";
import { encodeWav } from "../../packages/audio/wav.ts";
import { loadAgent } from "../../packages/runtime/load-agent.ts";
import { loadFacts } from "../../packages/runtime/outbound/facts-file.ts";
import { loadScenarios } from "../../packages/runtime/scenario-files.ts";
import { loadCompanies } from "../../packages/runtime/simulated-network.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { check, expectClear, expectLinear, mutated, mutatedBytes, mutatedData } from "./mutations.ts";

const example = (path) => readFileSync(join("examples", path), "utf8");

const SETTINGS = `name: Ada
greeting: Hello, {{agent}} {{x.y | date}}
numbers: [+1 415 555 0100]
timezone: Europe/Oslo
language: en-GB
vars: { x: { y: 1 } }
pronunciations: { Lee: Lea }
recording: { notice: "[BREATH] We record this." }
dial: { countries: US, hours: 9am to 5pm, days: [Mon-Fri] }
transfers: { desk: +14155550101, lab: { sip: "sip:a@b.example", warm: yes } }
model: { name: m, url: "http://127.0.0.1:1/v1", fallback: { name: n } }
limits: { callMs: 60000 }
replies: { yes: [ok] }`;
const SKILL = `name: book
description: Books
examples: [book it]
steps:
  - { ask: When?, slot: day, type: date }
  - { ask: Who?, slot: who, type: choice, options: [a, { value: b, phrases: c }], if: { day: true } }
  - { run: take_message, with: { message: "{{day}}" }, on: { failed: { say: "No", askAgain: day } } }
  - confirm: "{{who}}?"`;
const CARD = `# Lower internet bill\n\n<!-- Advice -->\n> 2 calls\n## They ask for\n\n- account number\n  > 2 calls\n## Usual price (about)\n1. $80\n## Other ##\nSome \\* note\n<!-- learned: asks-1 | yours: | struck: a-2 -->\n`;
const LIST = `Title\nName,Phone Number,Consent,Time zone\n"Lee, Jo",(415) 555-0100,yes,America/New_York\nBo,+1 415 555 0101,2027-03-01,\n`;
const AGENT = { numbers: ["+14155550199"], dial: { numbers: [] } };
const HOURS = { fromMinute: 540, toMinute: 1200, days: ["Monday"] };

/** `yaml` samples are also mutated as data, and `wrap` makes a file of one. */
const TEXT_FILES = {
  "agent.md": {
    yaml: [SETTINGS],
    wrap: (yaml) => markdown(yaml, "Be {{agent}}.\n"),
    read: (_, folder) => loadAgent(folder),
  },
  "skills/a/SKILL.md": { yaml: [SKILL], wrap: markdown, read: (_, folder) => loadAgent(folder) },
  "scenarios/a.yaml": {
    yaml: [
      "clinic/scenarios/book.yaml",
      "assistant/scenarios/lower-the-bill.yaml",
      "mobile/scenarios/change-plan.yaml",
    ].map(example),
    read: (_, folder) => loadScenarios(folder, []),
  },
  "companies/a.yaml": {
    yaml: [example("assistant/companies/northwind.yaml")],
    read: (_, folder) => loadCompanies({ ...AGENT, folder }),
  },
  "facts.yaml": {
    yaml: [example("assistant/facts.yaml")],
    read: loadFacts,
    isSane: ({ facts, secrets }) => Object.values({ ...facts, ...secrets }).every((value) => typeof value === "string"),
  },
  "list.csv": {
    samples: [LIST, LIST.replaceAll(",", ";")],
    read: (file) => readList(readFileSync(file), { ...dialRules(AGENT), hours: HOURS, now: new Date(2027, 2, 1) }),
    isSane: ({ rows }) => rows.every(({ to }) => /^\+1\d{10}$/.test(to)),
  },
  "card.md": {
    samples: [CARD],
    read: async (file) => changeIn(readCard(readFileSync(file, "utf8")), undefined),
    isSane: ({ add }) => add.every(({ text }) => text),
  },
  ...Object.fromEntries(
    Object.entries({
      "a.md": `---\n# c\ntitle: x\n---\n${example("clinic/knowledge/paying.md")}\n| a | b |\n|--|--|\n| $1 | 2 |\n`,
      "a.html":
        "<h1>Hi</h1><ul><li>One.<li><b>Two</b></ul><table><tr><th>a<th>b<tr><td>1<td>2</table><p hidden>x &amp; y",
      "a.txt": "Parking\n\nIs there any?\nYes, Dr. Lee says it's free. It wraps\nhere.\n",
      "a.csv": `sep=,\n${LIST}`,
    }).map(([name, sample]) => [
      name,
      {
        samples: [sample],
        read: readDocument,
        isSane: (parts) => parts.every(({ sentences }) => sentences.length > 0 && sentences.join(" ").length < 900),
      },
    ]),
  ),
};

describe.each(Object.entries(TEXT_FILES))("%s", (name, { yaml, wrap = String, read, isSane = Boolean, ...given }) => {
  const samples = given.samples ?? yaml.map((text) => wrap(text));

  function reader() {
    const folder = folderWith({ "agent.md": markdown("name: Ada"), [name]: "" });
    return async (text) => {
      writeFileSync(join(folder, name), text);
      const onRefusal = (error) => {
        if (!(error instanceof ListError || (error instanceof FileError && error.message.includes(folder))))
          throw error;
        expectClear(error);
      };
      await read(join(folder, name), folder).then((value) => expect(value).toSatisfy(isSane), onRefusal);
    };
  }

  test("any content is read, or refused clearly", async () => {
    const asData = yaml ? [mutatedData(yaml.map((text) => parse(text))).map((data) => wrap(JSON.stringify(data)))] : [];
    await check(fc.asyncProperty(fc.oneof(mutated(samples), ...asData), reader()), 0.4);
  });

  test("time grows in proportion to size", () =>
    expectLinear(reader(), samples, { size: 20_000, quickMs: 30, share: 0.04 }));
});

const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test.each([
  [`vars: { ${"x: ".repeat(8000)}1 }`, "more than 64 levels"],
  ["vars: &a { x: *a }", "holds itself"],
  [`vars: { x: ${"[".repeat(100)}${"]".repeat(100)} }`, "more than 64 levels"],
  [`vars: { x: ${"[".repeat(5000)}${"]".repeat(5000)} }`, "more than 64 levels"],
  [`vars: { x: ${"[".repeat(50)}.nan${"]".repeat(50)} }`, "agent.md:3: "],
  [`${repeated(2000, (index) => `key${index}: 1`)}`, /agent.md:102: [^\n]*\nThere are more.$/],
  [`vars:\n  a0: &a0 [x, x]\n${repeated(30, (at) => `  a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`)}`, "alias count"],
])("YAML that is endless, deep or all wrong is refused (%#)", async (yaml, cause) => {
  await expect(loadAgent(folderWith({ "agent.md": markdown(`name: Ada\n${yaml}`) }))).rejects.toThrow(cause);
});

test("a page whose tags never close is refused", async () => {
  const file = join(folderWith({ "a.html": "<div>".repeat(500_000) }), "a.html");
  await expect(readDocument(file)).rejects.toThrow("5000 of its tags");
});

test("a damaged audio file gives finite samples, or is refused clearly", async () => {
  const file = join(folderWith(), "a.wav");
  const wav = encodeWav({ channels: [new Float32Array(400).fill(0.5), new Float32Array(400)], rateHz: 16_000 });
  const property = (bytes) => {
    writeFileSync(file, bytes);
    return readAudio(file, 8000).then(
      (channels) => expect(channels.every((each) => each.every(Number.isFinite))).toBe(true),
      (error) => expectClear(error.message.includes(basename(file)) ? error : error.message),
    );
  };
  await check(fc.asyncProperty(mutatedBytes([wav]), (bytes) => property(bytes).then(() => {})));
  const compressed = mutatedBytes([
    readFileSync("test/audio/fixtures/mono.mp3"),
    readFileSync("test/audio/fixtures/stereo.flac"),
  ]);
  await check(
    fc.asyncProperty(compressed, (bytes) => property(bytes).then(() => {})),
    0.1,
  );
});

test.each(["guide.docx", "guide.pdf"])("a damaged %s is read, or refused with its name", async (name) => {
  const file = join(folderWith(), name);
  const property = fc.asyncProperty(mutatedBytes([readFileSync(`test/knowledge/fixtures/${name}`)]), async (bytes) => {
    writeFileSync(file, bytes);
    await readDocument(file).catch((error) => expect(error.message).toContain(`${file}: it cannot be read`));
  });
  await check(property, 0.05);
});
