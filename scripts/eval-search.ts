import { Argument, Command } from "commander";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { openMiniLm } from "#search";
import { downloadBar } from "../apps/cli/download-bar.ts";
import { wholeNumber } from "../apps/cli/usage/options.ts";
import { SEARCHES, type Trial, trialsOf } from "./search-set/quality.ts";
import { PARTS, readBusinesses } from "./search-set/sets.ts";
import { timeSearches } from "./search-set/speed.ts";

const command = new Command("npm run eval:search --")
  .description("Scores the search on model-labelled questions, and times it. Tune only on the development part.")
  .addArgument(new Argument("[part]", "the questions").choices(PARTS).default("test"))
  .option("--passages <n>", "how many to time it over, or 0; embedded once, then cached", wholeNumber(200_000), 50_000)
  .option("--show", "print each miss and each wrong answer")
  .showHelpAfterError()
  .parse();
const { passages, show } = command.opts();
const businesses = await readBusinesses(command.processedArgs[0]);

const speech = new EmbeddedSpeech({
  modelsDir: modelsDirOf(process.env),
  onProgress: downloadBar(),
});
const model = await openMiniLm(await speech.inference.files("all-minilm-l6-v2"));
const trials: Trial[] = [];
for (const business of businesses) trials.push(...(await trialsOf(model, business)));
const answerable = trials.filter(({ ranks }) => ranks);
const unanswerable = trials.filter(({ ranks }) => !ranks);

const share = (count: number, of: number) => `${count}/${of} (${((100 * count) / of).toFixed(1)}%)`;
const misses = (search: string, depth: number) => answerable.filter(({ ranks }) => (ranks?.[search] ?? 0) > depth);
console.log(`${"Misses".padEnd(36)}${"In the first three".padEnd(20)}In the first`);
for (const search of Object.keys(SEARCHES)) {
  const shares = [3, 1].map((depth) => share(misses(search, depth).length, answerable.length).padEnd(20));
  console.log(search.padEnd(36) + shares.join("").trim());
}
for (const baseline of Object.keys(SEARCHES).slice(0, 2)) {
  const ratio = misses("Full search", 3).length / misses(baseline, 3).length;
  console.log(`Against "${baseline}": ${ratio.toFixed(2)} times the misses, so ${ratio <= 0.5 ? "" : "not "}halved`);
}

const spoken = (some: Trial[], how: Trial["spoken"]) =>
  share(some.filter((trial) => trial.spoken === how).length, some.length);
console.log(`
With no language model
Answerable: right ${spoken(answerable, "right")}, wrong ${spoken(answerable, "wrong")}, "I don't know" ${spoken(answerable, "nothing")}
Unanswerable: answered all the same ${spoken(unanswerable, "wrong")}`);
if (show) {
  for (const { question } of misses("Full search", 3)) console.log(`  Missed: ${question}`);
  for (const { question, answer, spoken } of trials)
    if (spoken === "wrong") console.log(`  Wrong: ${question} -> ${answer}`);
}

if (passages > 0) {
  const timed = await timeSearches(speech, businesses, passages);
  console.log(`\n${timed.searches.length} searches over ${timed.passages} passages`);
  for (const [label, key] of [
    ["On the clock", "ms"],
    ["On the worker's processor", "processorMs"],
  ] as const) {
    const sorted = timed.searches.map((search) => search[key]).sort((a, b) => a - b);
    const [median, p95, most] = [0.5, 0.95, 1].map((at) => sorted[Math.round(at * (sorted.length - 1))]?.toFixed(1));
    console.log(
      `${label}: median ${median} ms, 95th percentile ${p95}, slowest ${most}; indexing ${(timed.indexing[key] / 1000).toFixed(1)} s`,
    );
  }
}
await speech.close();
