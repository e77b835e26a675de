import { expect, test } from "vitest";
import { sleep, VirtualClock } from "#core";
import { Lookahead } from "../../packages/runtime/knowledge/lookahead.ts";

/** When a thinker is asked, and with which passages, if each search takes `searchMs`. */
async function asked(searchMs, partials, text) {
  const clock = new VirtualClock();
  async function run(_job, { query }) {
    await sleep(clock, searchMs);
    if (query === "fails") throw new Error("The worker died.");
    return [{ source: "a.md", number: 1, headings: ["a"], sentences: [query], score: 1 }];
  }
  const lookahead = new Lookahead({ shelves: [], ask: (job) => job({ run }) }, clock);
  for (const partial of partials) {
    lookahead.observe({ type: "partial", text: partial });
    await clock.advance(1000);
  }
  const startMs = clock.nowMs();
  const thinker = lookahead.informing({
    async *respond({ passages }) {
      yield [clock.nowMs() - startMs, ...passages.map((passage) => passage.replace(/.*: /, ""))];
    },
  });
  const proposals = thinker.respond({ said: { text } }, new AbortController().signal);
  return (await clock.run(proposals.next())).value;
}

test.each([
  ["words that were searched cost no time", 500, ["is there parking"], "Is there parking?", [0, "is there parking"]],
  ["new words cost their search", 4, ["is there"], "is there parking", [4, "is there parking"]],
  ["a slow search gives way to the one before", 500, ["is there"], "is there parking", [10, "is there"]],
  ["with none before, it is waited for a little", 500, [], "is there parking", [100]],
  ["a search that fails does not fail the reply", 4, [], "fails", [4]],
])("%s", async (_, searchMs, partials, text, expected) => {
  expect(await asked(searchMs, partials, text)).toEqual(expected);
});
