import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Procedure, ProcedureStep, Variables } from "#core";
import { suggestion } from "#language";
import { allFiles, FileError } from "./file-error.ts";
import { languageProblems } from "./language-problems.ts";
import { type Names, skillProblems, templateProblems } from "./references.ts";
import { type AgentSettings, settingsSchema } from "./settings-schema.ts";
import { skillSchema } from "./skill-schema.ts";
import { readTools, type ToolsFile } from "./tools-file.ts";
import { transferProblems } from "./transfer-settings.ts";
import { problemLines, readMarkdown } from "./yaml-file.ts";

export interface Skill {
  name: string;
  description: string;
  body: string;
  folder: string;
}

/** An agent's folder, read and checked. */
export interface Agent extends AgentSettings, ToolsFile {
  folder: string;
  greeting: string;
  instructions: string;
  skills: Skill[];
  procedures: Procedure[];
  /** The `file:line` of a key of agent.md. */
  locate(path: readonly PropertyKey[]): string;
}

/** What the rest of sealine offers an agent. */
export interface Platform {
  voices: readonly string[];
  builtInTools: readonly string[];
  /** The built-in tools that a procedure can run. */
  procedureTools: readonly string[];
}

/** The visible entries of a folder that need not exist, in order. */
export async function entriesOf(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(folder, name));
}

async function readSkills(folder: string) {
  const entries = await entriesOf(join(folder, "skills"));
  const read = async (entry: string) => {
    if (!entry.endsWith(".md")) return { ...(await readMarkdown(join(entry, "SKILL.md"), skillSchema)), folder: entry };
    throw new FileError([`${entry}:1: a skill is a folder. Move this to ${join(entry.slice(0, -3), "SKILL.md")}.`]);
  };
  const isSkill = (entry: string) =>
    basename(entry) !== "README.md" && (entry.endsWith(".md") || existsSync(`${entry}/.`));
  return allFiles(entries.filter(isSkill).map(read));
}

/** Takes the folder, or its agent.md. */
export async function readAgent(path: string, platform: Platform): Promise<Agent> {
  const folder = basename(path) === "agent.md" ? dirname(path) : path;
  const file = join(folder, "agent.md");
  if (!existsSync(file)) {
    throw new FileError([
      `${file}: no such file. An agent is a folder that holds agent.md; "sealine init DIR" writes one.`,
    ]);
  }
  const [main, toolsFile, skills] = await allFiles([
    readMarkdown(file, settingsSchema(platform.voices)),
    readTools(folder, platform.builtInTools),
    readSkills(folder),
  ]);

  const { name, hours, greeting = "Hello, this is {{agent}}, an AI assistant. How can I help?" } = main.value;
  const vars: Variables = { agent: name, ...(hours && { hours }), ...main.value.vars };
  const names: Names = {
    // An MCP server's tools are known only once it is connected.
    tools:
      Object.keys(main.value.mcp).length > 0
        ? undefined
        : [...toolsFile.tools.map((tool) => tool.name), ...platform.procedureTools],
    variables: [...Object.keys(vars), "from", "to", "today"],
    open: toolsFile.onCallStart !== undefined,
  };
  const problems = [
    ...languageProblems(main, skills, toolsFile.tools),
    ...transferProblems(main),
    ...templateProblems(greeting, names).map(({ message }) => `${main.locate(["greeting"])}: ${message}`),
    ...templateProblems(main.body, names).map(({ index, message }) => `${main.locateInBody(index)}: ${message}`),
    ...skills.flatMap((skill, index) => {
      const isTwin = skills.findIndex(({ value }) => value.name === skill.value.name) < index;
      const twin = isTwin
        ? [{ path: ["name"], message: `another skill is named "${skill.value.name}". Rename one.` }]
        : [];
      const destinations = Object.keys(main.value.transfers);
      const steps: ProcedureStep[] = skill.value.steps;
      const strays = steps.flatMap((step, at) => {
        const to = "transfer" in step ? step.to : undefined;
        if (to === undefined || destinations.includes(to)) return [];
        return {
          path: ["steps", at, "to"],
          message: `agent.md lists no "${to}" under "transfers". ${suggestion(to, destinations)}`,
        };
      });
      return problemLines(skill, [...twin, ...strays, ...skillProblems(skill.value, names)]);
    }),
  ];
  if (problems.length > 0) throw new FileError(problems);

  return {
    ...main.value,
    ...toolsFile,
    folder,
    greeting,
    vars,
    instructions: main.body,
    locate: main.locate,
    skills: skills.map(({ value, body, folder }) => ({
      name: value.name,
      description: value.description,
      body,
      folder,
    })),
    procedures: skills
      .map(({ value }) => value)
      .filter(({ steps }) => steps.length > 0)
      .map(({ name, offer, examples, steps }) => ({ name, offer, examples, steps })),
  };
}
