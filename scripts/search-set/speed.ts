import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDocument } from "#agent";
import type { EmbeddedSpeech } from "#runtime";
import type { Business } from "./sets.ts";

const PASSAGES_PER_FILE = 100;
const SENTENCES_PER_PASSAGE = 4;

/** Passages that all differ, of about 40 words, from the businesses' sentences. They are the same in every run. */
async function writeDocuments(folder: string, businesses: readonly Business[], count: number): Promise<void> {
  const parts = (await Promise.all(businesses.map(({ file }) => readDocument(file)))).flat();
  const sentences = parts.flatMap((part) => part.sentences);
  let seed = 1;
  const pick = <Item>(items: readonly Item[]) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return items[seed % items.length];
  };
  await mkdir(folder);
  for (let first = 0; first < count; first += PASSAGES_PER_FILE) {
    const sections = Array.from({ length: Math.min(PASSAGES_PER_FILE, count - first) }, () => {
      const text = Array.from({ length: SENTENCES_PER_PASSAGE }, () => pick(sentences));
      return `## ${pick(parts)?.headings.join(", ")}\n${text.join(" ")}`;
    });
    await writeFile(join(folder, `${first}.md`), `# Volume ${first / PASSAGES_PER_FILE}\n${sections.join("\n")}`);
  }
}

/** The time that a process has spent on a processor, which a busy machine does not stretch. Only Linux tells it. */
async function processorMs(pid: number | undefined): Promise<number> {
  return Number.parseInt(await readFile(`/proc/${pid}/schedstat`, "utf8").catch(() => ""), 10) / 1e6;
}

/** Indexes a folder as a server does, and times each question from the main process to the worker and back. */
export async function timeSearches(speech: EmbeddedSpeech, businesses: readonly Business[], count: number) {
  const shelf = { name: `eval:search ${count}`, folder: await mkdtemp(join(tmpdir(), "sealine-search-")) };
  try {
    await writeDocuments(join(shelf.folder, "knowledge"), businesses, count);
    const library = await speech.library();
    const [worker] = speech.inference.workerPids();
    async function timed(work: () => Promise<unknown>) {
      const before = await processorMs(worker);
      const startMs = performance.now();
      await work();
      return { ms: performance.now() - startMs, processorMs: (await processorMs(worker)) - before };
    }
    const indexing = await timed(() => library.update(shelf));
    let headway = await library.run("update", shelf, { withinMs: 0 });
    while (!headway.problems) headway = await library.run("update", shelf, { withinMs: 0 });
    const searches = [];
    for (const [query] of businesses.flatMap(({ answerable }) => answerable))
      searches.push(await timed(() => library.run("search", { shelves: [shelf], query, count: 3 }, { withinMs: 0 })));
    return { passages: headway.passages, indexing, searches };
  } finally {
    await rm(shelf.folder, { recursive: true });
  }
}
