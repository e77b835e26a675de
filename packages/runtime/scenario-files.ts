import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { allFiles, entriesOf, FileError, type Located, modelSchema, readYaml } from "#agent";
import { field } from "#core";
import { taskInput } from "#dialer";
import { suggestion } from "#language";
import { scenarioSchema } from "#simulator";

const errand = taskInput.pick({
  goal: true,
  onBehalfOf: true,
  facts: true,
  secrets: true,
  limits: true,
  todo: true,
  resultSchema: true,
  voicemail: true,
  ownerNumber: true,
  holdOnly: true,
  maxCalls: true,
});

const caller = z.preprocess(
  (given) => (typeof given === "string" ? { goal: given } : given),
  z.strictObject({ goal: field.text, turns: z.int().min(1).max(200).default(20), model: modelSchema.optional() }),
);

const schema = scenarioSchema
  .extend({ errand: errand.optional(), caller: caller.optional() })
  .refine(
    ({ steps, caller, errand, company }) => (steps.length > 0 || caller ? !company : errand && company),
    'a scenario has either "steps" or a "caller", or else an "errand" and a "company".',
  )
  .refine(({ exactWords, company, steps }) => !exactWords || !(company || steps.some(({ clip }) => clip)), {
    path: ["exactWords"],
    error: '"exactWords" needs words that the scenario gives, so it goes with neither a "clip" nor a "company".',
  })
  .refine(({ exactWords, steps }) => exactWords || !steps.some(({ unsure }) => unsure), {
    path: ["steps"],
    error: 'an "unsure" step needs "exactWords: true".',
  })
  .refine(({ backchannels, company }) => !(backchannels && company), {
    path: ["backchannels"],
    error: '"backchannels" are for "steps" or a "caller". A company makes none.',
  });

/** A scenario as it is written. */
export type ScenarioInput = z.input<typeof schema>;

export interface ScenarioFile extends Located<z.infer<typeof schema>> {
  file: string;
  name: string;
}

const YAML = /\.ya?ml$/i;
const stemOf = (file: string) => basename(file).replace(YAML, "");

async function yamlFilesIn(folder: string): Promise<string[]> {
  return (await entriesOf(folder)).filter((file) => YAML.test(file));
}

/** Each of `given` is a file, a folder, or the name of one of the agent's own scenarios. With none, all of those run. */
export async function loadScenarios(agentFolder: string, given: readonly string[]): Promise<ScenarioFile[]> {
  const folder = join(agentFolder, "scenarios");
  const own = await yamlFilesIn(folder);
  const resolve = async (name: string) => {
    const found = existsSync(name) ? await stat(name) : undefined;
    const named = own.filter((file) => stemOf(file) === name.replace(YAML, ""));
    if (found?.isFile()) return [name];
    if (named.length > 0) return named;
    const listed = found ? await yamlFilesIn(name) : [];
    if (listed.length > 0) return listed;
    throw new FileError([`${name}: no such scenario. ${suggestion(stemOf(name), own.map(stemOf))}`]);
  };
  const files = given.length > 0 ? (await allFiles(given.map(resolve))).flat() : own;
  if (files.length === 0)
    throw new FileError([`${folder}: there are no scenarios here. Add a .yaml file, or name one.`]);

  return allFiles(
    files.map(async (file) => {
      const scenario = await readYaml(file, schema);
      return { ...scenario, file, name: scenario.value.name ?? stemOf(file) };
    }),
  );
}
