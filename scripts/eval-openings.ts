import { Argument, Command } from "commander";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { type Opening, type Outcome, readOpenings, tryOpening } from "./openings/score.ts";

const command = new Command("npm run eval:openings --")
  .description("Scores who answered, on model-labelled openings over real audio. Tune only on the development set.")
  .addArgument(new Argument("[set]", "the openings").choices(["development", "test"]).default("test"))
  .option("--show", "print every opening, and not only those that were judged wrongly")
  .showHelpAfterError()
  .parse();

const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const results: (Opening & Outcome)[] = [];
for (const opening of await readOpenings(command.processedArgs[0])) {
  const outcome = await tryOpening(speech, opening);
  results.push({ ...opening, ...outcome });
  const isRight = outcome.verdict === opening.by;
  const delay = outcome.delayMs === undefined ? "" : ` (spoke after ${outcome.delayMs} ms)`;
  if (!isRight || command.opts().show)
    console.log(
      `${isRight ? "✓" : "✗"} ${opening.by} taken for ${outcome.verdict ?? "nobody"}: ${outcome.heard}${delay}`,
    );
}
await speech.close();

const share = (part: typeof results) => `${part.filter(({ by, verdict }) => by === verdict).length}/${part.length}`;
const of = (kind: string) => results.filter(({ by }) => by === kind);
const kinds = [...new Set(results.map(({ by }) => by))];
const messages = (kind: string) => `${of(kind).filter(({ gotMessage }) => gotMessage).length}/${of(kind).length}`;
const delays = of("person")
  .flatMap(({ delayMs }) => delayMs ?? [])
  .sort((a, b) => a - b);
console.log(
  `Right when the agent first acts: ${share(results)} (${kinds.map((kind) => `${kind} ${share(of(kind))}`).join(", ")})`,
);
console.log(`Right in the end: ${results.filter(({ by, settled }) => by === settled).length}/${results.length}`);
console.log(`Given the voicemail message: people ${messages("person")}, voicemail ${messages("voicemail")}`);
console.log(`A person is answered after ${delays[delays.length >> 1]} ms at the median, on the virtual clock`);
