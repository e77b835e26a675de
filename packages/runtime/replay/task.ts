import { z } from "zod";
import type { Agent, CheckedTool } from "#agent";
import { field } from "#core";
import { suggestion, valueAt } from "#language";
import { includesPhrase } from "#simulator";
import type { Account } from "./account.ts";
import { checkDetails, type Details, nameWords } from "./details.ts";

/** The key that names the errand, as it is found in call centres' exports and in data sets. */
const ERRAND_KEY = /^(?:(?:task|errand|call)[ _-]?)?type$|^(?:errand|intent|tool|skill)$/i;

/** An export with the same columns for every errand leaves most of them empty. */
function withoutBlanks(given: unknown): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null && value !== ""));
}

/** What the caller wanted: an errand's name, alone or with its right details. */
export const taskSchema = z
  .preprocess(
    (given) => (typeof given === "string" ? { errand: given } : withoutBlanks(given)),
    z.record(z.string(), z.union([z.number(), z.boolean(), field.text])),
  )
  .refine(
    (task) => Object.keys(task).some((key) => ERRAND_KEY.test(key)),
    '"task" must name its errand, as in "errand: book table".',
  )
  .transform((task) => {
    const key = Object.keys(task).find((each) => ERRAND_KEY.test(each)) ?? "";
    const { [key]: errand, ...details } = task;
    return { errand: String(errand), details };
  });

export type Task = z.infer<typeof taskSchema>;

export interface TaskVerdict {
  errand: string;
  /** With none, the errand was completed with the right details. */
  problems: string[];
  /** Details that the errand's tool has no argument for. */
  unchecked: string[];
}

/** The tools that each of the agent's errands may run. The last one does the job, and a skill may need none. */
function errandsOf({ skills, procedures }: Agent, tools: ReadonlyMap<string, CheckedTool>): Map<string, string[]> {
  const runsOf = (name: string) =>
    procedures.find((each) => each.name === name)?.steps.flatMap((step) => ("run" in step ? step.run : [])) ?? [];
  const names = [...skills, ...procedures].map(({ name }) => name);
  return new Map([
    ...names.map((name) => [name, runsOf(name)] as const),
    ...[...tools.keys()].map((name) => [name, [name]] as [string, string[]]),
  ]);
}

/** The errand whose name shares the most words with the task's, and at least half of them. A tool wins a tie. */
function errandNamed(name: string, errands: Map<string, string[]>): string[] | undefined {
  const wanted = nameWords(name);
  const scored = [...errands].map(([errand, runs]) => {
    const words = nameWords(errand);
    return { runs, score: words.filter((word) => wanted.includes(word)).length / new Set([...words, ...wanted]).size };
  });
  const best = Math.max(0.5, ...scored.map(({ score }) => score));
  const ties = scored.filter(({ score }) => score === best).map(({ runs }) => runs);
  const jobs = new Set(ties.flatMap((runs) => runs.at(-1) ?? []));
  return jobs.size > 1 ? undefined : ties.sort((a, b) => b.length - a.length)[0];
}

function leavesOf(value: unknown, path = ""): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key));
}

function spokenProblems(details: Details, { lines }: Account): string[] {
  const replies = lines.slice(lines.findIndex(({ who }) => who === "caller")).filter(({ who }) => who === "agent");
  const said = replies.map(({ text }) => text).join(" ");
  if (Object.keys(details).length === 0) return ["the errand runs no tool, so the task must say what is to be said"];
  return Object.values(details)
    .filter((value) => !includesPhrase(said, String(value)))
    .map((value) => `the agent never said "${value}"`);
}

/** Holds a call against its task. A change that the errand does not call for fails it too. */
export function judgeTask(
  { errand, details }: Task,
  account: Account,
  { agent, tools, today }: { agent: Agent; tools: ReadonlyMap<string, CheckedTool>; today: string },
): TaskVerdict {
  const errands = errandsOf(agent, tools);
  const runs = errandNamed(errand, errands);
  if (!runs) {
    const problem = `no one tool or skill is named like "${errand}". ${suggestion(errand, [...errands.keys()])}`;
    return { errand, problems: [problem], unchecked: [] };
  }
  const changing = runs.filter((name) => !tools.get(name)?.readOnly);
  const job = changing.at(-1) ?? runs.at(-1);
  const done = account.toolCalls.filter(({ result }) => result?.status === "ok");
  const last = done.findLast(({ name }) => name === job);
  const isStray = ({ name, readOnly }: Account["toolCalls"][number]) =>
    !readOnly && !tools.get(name)?.verifies && (name === job || !runs.includes(name));
  const strays = done
    .filter((call) => call !== last && isStray(call))
    .map(({ name, args }) => `${name} ${JSON.stringify(args)} was not asked for`);
  if (!job) return { errand, problems: [...spokenProblems(details, account), ...strays], unchecked: [] };
  if (!last) return { errand, problems: [`${job} never ran`, ...strays], unchecked: [] };

  const parameters = Object.keys(valueAt(tools.get(job)?.parameters, "properties") ?? {});
  const absent = parameters.filter((name) => valueAt(last.args, name) === undefined).map((name) => [name, undefined]);
  const { problems, unchecked } = checkDetails(details, Object.fromEntries([...leavesOf(last.args), ...absent]), today);
  return { errand, problems: [...problems.map((problem) => `in ${job}, ${problem}`), ...strays], unchecked };
}
