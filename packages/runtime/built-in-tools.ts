import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { z } from "zod";
import { type CheckedTool, checkedTool, describeParameters, readText, type Skill, type Tool } from "#agent";
import { ERRAND_TOOL } from "#core";
import { suggestion } from "#language";
import type { ToolFinder } from "#search";
import { TOOL } from "#thinker";

export const TAKE_MESSAGE = "take_message";
/** The bare verbs are left to an agent's own tools. */
export const KNOWLEDGE_TOOL = { search: "search_knowledge", read: "read_knowledge", grep: "grep_knowledge" } as const;
export const BUILT_IN_TOOLS: readonly string[] = [
  ...Object.values(TOOL),
  ...Object.values(ERRAND_TOOL),
  ...Object.values(KNOWLEDGE_TOOL),
  TAKE_MESSAGE,
];

const FOUND_AT_ONCE = 5;
const MAX_FILE_CHARACTERS = 20_000;

export function builtIn<Schema extends z.ZodType>(name: string, definition: Tool<Schema>): CheckedTool {
  return checkedTool(name, describeParameters(definition.parameters), definition as Tool);
}

/** The call log is the record of these two, so they have nothing else to do. */
export const takeMessage = builtIn(TAKE_MESSAGE, {
  description: "Leave a message for the people that you work for.",
  parameters: z.object({ message: z.string(), name: z.string().optional(), phone: z.string().optional() }),
  run: () => "The message is saved.",
});

export const todo = builtIn(TOOL.todo, {
  description: "Replace your to-do list for this call. Leave out what is done.",
  parameters: z.object({ items: z.array(z.string().max(200)).max(20) }),
  readOnly: true,
  run: () => "Noted.",
});

/** The files beside a SKILL.md. Only these can be read, so a model cannot name a path of its own. */
async function filesOf({ folder }: Skill): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  return files.filter((file) => file !== "SKILL.md" && !/(?:^|[\\/])\./.test(file)).sort();
}

export function loadSkill(skills: readonly Skill[]): CheckedTool {
  return builtIn(TOOL.loadSkill, {
    description: "Read a skill's instructions, or one of the files that they name.",
    parameters: z.object({ name: z.enum(skills.map(({ name }) => name)), file: z.string().optional() }),
    readOnly: true,
    async run({ name, file }) {
      const skill = skills.find((candidate) => candidate.name === name);
      const files = skill ? await filesOf(skill) : [];
      if (!skill || !file) return [skill?.body, ...files.map((each) => `File: ${each}`)].join("\n");
      if (!files.includes(file)) throw new Error(`The skill has no file "${file}". ${suggestion(file, files)}`);
      return (await readText(join(skill.folder, file))).slice(0, MAX_FILE_CHARACTERS);
    },
  });
}

export function findTools(finder: ToolFinder): CheckedTool {
  return builtIn(TOOL.findTools, {
    description: "Find tools for a job. The best matches become tools that you can call.",
    parameters: z.object({
      server: z.string().describe("The service that would have the tool"),
      need: z.string().describe("What the tool must do"),
    }),
    readOnly: true,
    run: (request) => finder(request, FOUND_AT_ONCE),
  });
}
