import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { EmbeddedSpeech, modelsDirOf } from "#runtime";
import { callSeries, type Result } from "./learning/calls.ts";
import { curveOf, type Figures } from "./learning/curve.ts";
import { Dice } from "./learning/dice.ts";
import { changed, planOf } from "./learning/plans.ts";

const CALLS = 4;
/** With learning on, two more follow a change of the menus: one that meets it, and one that should have recovered. */
const [AT_CHANGE, AFTER_CHANGE] = [CALLS + 1, CALLS + 2];
/** A call waits for one model at a time, so it takes a few to keep a core busy. */
const SERIES_PER_CORE = 6;

function whole(least: number) {
  return (text: string) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, from ${least} up.`);
  };
}

const options = new Command("npm run bench:learning --")
  .description("Calls generated companies over real audio with no language model, with learning on and with it off.")
  .option("--seed <n>", "decides the companies", whole(0), 1)
  .option("--companies <n>", "how many", whole(1), 20)
  .option("--svg <file>", "draw the curve")
  .option("--data <dir>", "keep each company's file, cards and call logs in a new folder in this one")
  .option("--json", "print JSON, with every call")
  .showHelpAfterError()
  .parse()
  .opts<{ seed: number; companies: number; svg?: string; data?: string; json?: boolean }>();
// npm runs a script in the package's folder, and says where it was called from.
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);

const dice = new Dice(options.seed);
const companies = Array.from({ length: options.companies }, () => {
  const plan = planOf(dice);
  const calls = { learned: [] as Result[], unlearned: [] as Result[] };
  return { plan, later: changed(plan, dice), seed: dice.below(2 ** 30), calls };
});

const parent = options.data ? fromCaller(options.data) : tmpdir();
await mkdir(parent, { recursive: true });
const scratch = await mkdtemp(join(parent, "sealine-learning-"));
const speech = new EmbeddedSpeech({ modelsDir: modelsDirOf(process.env) });
const total = companies.length * (CALLS + AFTER_CHANGE);
let made = 0;
const series = companies.flatMap(({ plan, later, seed, calls }, index) =>
  (["learned", "unlearned"] as const).map((arm) => async () => {
    const learns = arm === "learned";
    calls[arm] = await callSeries({
      folder: join(scratch, `${index + 1}-${arm}`),
      speech,
      learns,
      seed,
      plans: [...Array(CALLS).fill(plan), ...(learns ? [later, later] : [])],
      onResult: ({ status, menuSeconds }, call) =>
        console.error(
          `${++made}/${total} ${index + 1}. ${plan.name}, ${arm} call ${call}: ${status}, ${menuSeconds?.toFixed(1) ?? "no"} s in menus`,
        ),
    });
  }),
);
try {
  const waiting = series.values();
  const work = async () => {
    for (const run of waiting) await run();
  };
  await Promise.all(Array.from({ length: SERIES_PER_CORE * availableParallelism() }, work));
} finally {
  await speech.close();
  if (!options.data) await rm(scratch, { recursive: true });
}

function figuresOf(arm: "learned" | "unlearned", first: number, last = first): Figures & { calls: number } {
  const results = companies.flatMap(({ calls }) => calls[arm].slice(first - 1, last));
  const mean = (values: number[]) => Number((values.reduce((sum, value) => sum + value, 0) / values.length).toFixed(3));
  return {
    success: mean(results.map(({ success }) => Number(success))),
    menuSeconds: mean(results.flatMap(({ menuSeconds }) => menuSeconds ?? [])),
    calls: results.length,
  };
}

const byCall = (arm: "learned" | "unlearned", length: number) =>
  Array.from({ length }, (_, at) => figuresOf(arm, at + 1));
const curve = { learned: byCall("learned", AFTER_CHANGE), unlearned: byCall("unlearned", CALLS) };
const report = {
  seed: options.seed,
  learned: figuresOf("learned", 2, CALLS),
  unlearned: figuresOf("unlearned", 2, CALLS),
  recovery: { atChange: figuresOf("learned", AT_CHANGE), afterChange: figuresOf("learned", AFTER_CHANGE) },
  curve,
  companies: companies.map(({ plan: { name, goal, style, deaf, change }, calls }) => ({
    name,
    goal,
    style,
    deaf,
    change,
    ...calls,
  })),
};
if (options.svg) await writeFile(fromCaller(options.svg), curveOf(curve, AT_CHANGE));
if (options.json) {
  console.log(JSON.stringify(report));
} else {
  console.table({
    "Learning off, calls 2 to 4": report.unlearned,
    "Learning on, calls 2 to 4": report.learned,
    "The call that meets a changed menu": report.recovery.atChange,
    "The call after it": report.recovery.afterChange,
  });
}
