import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { EmbeddedSpeech, loadAgent, searchKnowledge } from "#runtime";
import { EncodingCache, openMiniLm } from "#search";
import { trialsOf } from "../../scripts/search-set/quality.ts";
import { readBusinesses } from "../../scripts/search-set/sets.ts";
import { sealine } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

const speech = new EmbeddedSpeech({ modelsDir: process.env.SEALINE_MODELS_DIR });
afterAll(() => speech.close());
const model = await openMiniLm(await speech.inference.files("all-minilm-l6-v2"));

const folderOf = (text) => folderWith({ "agent.md": markdown("name: Search"), "knowledge/a.md": text });
const search = async (folder, query) => searchKnowledge(await loadAgent(folder), query, { speech });

test("the full search misses under half as often as embeddings of bare passages, and seldom invents an answer", async () => {
  const trials = [];
  for (const business of await readBusinesses("development")) trials.push(...(await trialsOf(model, business)));
  const misses = (name, depth) => trials.filter(({ ranks }) => ranks?.[name] > depth).length;
  expect(misses("Full search", 3)).toBeLessThanOrEqual(misses("Embeddings alone, bare passages", 3) / 2);
  expect(misses("Full search", 1)).toBeLessThan(misses("Fused, not reranked", 1));
  const count = (spoken) => trials.filter((trial) => trial.spoken === spoken).length;
  expect(count("right")).toBeGreaterThan(4 * count("wrong"));
});

test("a code is found among rows that mean the same", async () => {
  const rows = Array.from({ length: 120 }, (_, index) => `| Filter ${47_100 + index * 7} | $${index + 5} |`);
  const { passages } = await search(
    folderOf(`| Part | Price |\n|-|-|\n${rows.join("\n")}`),
    "how much is filter 47681?",
  );
  expect(passages[0].sentences).toEqual(["Part: Filter 47681, Price: $88."]);
});

const SHOP = `# Elm branch
## Hours
Open from 9 AM to 5 PM.
# Oak branch
## Hours
Open from 7 AM to 9 PM.
# Help
## Forwarding
Dial *72 to forward your calls [SIGH].
## Terms
Orders ship in two days by road. Gift wrapping is offered in December. Shoes can be returned for a refund. They must be
unworn. Our staff wear green aprons. The founder was a cobbler.

Where are you? At 3 Mill Lane.`;

test.each([
  ["What are the Oak branch's hours?", "Oak branch: Open from 7 AM to 9 PM."],
  ["How do I forward my calls?", "Dial star 7 2 to forward your calls SIGH."],
  ["Can I return shoes?", "Shoes can be returned for a refund. They must be unworn."],
  ["Where are you?", "At 3 Mill Lane."],
  ["Do you repair bicycles?", undefined],
  ["Okay, thanks.", undefined],
])("with no language model, %s gets: %s", async (question, text) => {
  expect((await search(folderOf(SHOP), question)).answer?.text).toBe(text);
});

test("an empty document finds nothing", async () => {
  expect(await search(folderOf(""), "parking")).toEqual({ passages: [], answer: undefined });
});

test("a restart embeds only what has changed, and survives a damaged cache", async () => {
  const file = join(folderWith(), "cache.bin");
  async function restart(texts) {
    const embedded = [];
    const cache = await EncodingCache.open({ read: (text) => embedded.push(text) && model.read(text) }, file);
    const encodings = [];
    for (const text of texts) encodings.push(await cache.encode(text));
    cache.prune();
    await cache.save();
    return { embedded, encodings };
  }
  const first = await restart(["Dogs are welcome", "Parking is free"]);
  const second = await restart(["Dogs are welcome", "Parking costs $5"]);
  expect(second.embedded).toEqual(["Parking costs $5"]);
  expect(second.encodings[0]).toEqual(first.encodings[0]);
  expect(readFileSync(file, "latin1")).not.toContain("Dogs");
  writeFileSync(file, readFileSync(file).subarray(0, 100));
  expect((await restart(["Dogs are welcome"])).embedded).toEqual(["Dogs are welcome"]);
});

test("a worker that dies is replaced by one that finds the same", async () => {
  const folder = folderOf(SHOP);
  const library = await speech.library();
  const request = { shelves: [{ name: "Search", folder }], query: "shoes", count: 2 };
  await library.update(request.shelves[0]);
  const before = await library.run("search", request, { withinMs: 0 });
  process.kill(speech.inference.workerPids()[0], "SIGKILL");
  expect(await library.run("search", request, { withinMs: 0 })).toEqual(before);
});

test("sealine search shows passages and the answer, and names a file that it cannot read", async () => {
  const folder = folderOf("Parking is free.");
  const found = await sealine(folder, ["search", ".", "is", "parking", "free", "--json"]);
  expect(found.lines()).toMatchObject([
    { passages: [{ source: "a.md", number: 1 }], answer: { text: "Parking is free." } },
  ]);
  writeFileSync(join(folder, "knowledge/menu.xlsx"), "");
  await expect(search(folder, "parking")).rejects.toThrow(/menu\.xlsx: this kind of file/);
  rmSync(join(folder, "knowledge"), { recursive: true });
  await expect(search(folder, "parking")).rejects.toThrow(/holds nothing/);
});
