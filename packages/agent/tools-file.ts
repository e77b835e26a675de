import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as zod from "zod";
import { z } from "zod";
import { causeOf } from "#core";
import { FileError } from "./file-error.ts";
import { templateProblems } from "./references.ts";
import { check } from "./schema-problems.ts";
import { locator, readText } from "./text-file.ts";
import { type OnCallStart, type Tool, tool } from "./tool.ts";
import { type CheckedTool, checkedTool, describeParameters } from "./toolbox.ts";
import { problemLines } from "./yaml-file.ts";

export interface ToolsFile {
  tools: CheckedTool[];
  onCallStart?: OnCallStart;
}

const callable = <Signature>(name: string) =>
  z.custom<Signature>((value) => typeof value === "function", `"${name}" must be a function.`);

const parameters = z.unknown().transform((given, context) => {
  try {
    return describeParameters(given);
  } catch (error) {
    context.addIssue({ code: "custom", message: `"parameters" cannot be used: ${causeOf(error)}.` });
    return z.NEVER;
  }
});

const exported = z.object({
  default: z
    .record(
      z.string(),
      z.strictObject({
        description: z.string().min(1),
        parameters: z.preprocess((given) => given ?? z.object({}), parameters),
        readOnly: z.boolean().default(false),
        confirm: z.union([z.string(), z.boolean()]).default(false),
        verified: z.boolean().default(false),
        verifies: z.boolean().default(false),
        run: callable<Tool["run"]>("run"),
      }),
    )
    .default({}),
  onCallStart: callable<OnCallStart>("onCallStart").optional(),
});

async function importFresh(file: string): Promise<unknown> {
  const { createJiti } = await import("jiti");
  // An agent's folder needs no node_modules of its own for these two.
  const virtualModules = { zod, sealine: { tool } };
  const jiti = createJiti(import.meta.url, { virtualModules, moduleCache: false, interopDefault: false });
  try {
    const source = await readText(file);
    return await jiti.evalModule(source, { filename: resolve(file), async: true, forceTranspile: true });
  } catch (error) {
    if (error instanceof FileError) throw error;
    const trace = error instanceof Error ? `${error.message} ${error.stack}` : "";
    const line = trace.split(`${basename(file)}:`)[1]?.match(/^\d+/)?.[0] ?? 1;
    throw new FileError([`${file}:${line}: ${causeOf(error).split("\n")[0]?.trim()}`]);
  }
}

/** Reads tools.ts, tools.js or tools.mjs. Each call evaluates the file anew. */
export async function readTools(folder: string, reserved: readonly string[]): Promise<ToolsFile> {
  const files = ["tools.ts", "tools.js", "tools.mjs"].map((name) => join(folder, name)).filter(existsSync);
  const [file, second] = files;
  if (second) throw new FileError([`${second}:1: ${file} also exists. Keep one.`]);
  if (!file) return { tools: [] };

  const module = { ...((await importFresh(file)) as object) };
  const source = await readText(file);
  const offsetOf = (from: number, key: PropertyKey) => Math.max(from, source.indexOf(String(key), from));
  const locate = (path: readonly PropertyKey[]) => locator(file, source)(path.reduce(offsetOf, 0));
  const result = check(exported, module);
  if ("problems" in result) throw new FileError(problemLines({ locate }, result.problems));
  if (!("default" in module || "onCallStart" in module)) {
    throw new FileError([`${file}:1: no tools are exported. Write: export default { toolName: { description, run } }`]);
  }

  const tools = Object.entries(result.value.default).map(([name, { parameters, ...rest }]) => {
    const refuse = (why: string) => new FileError([`${locate(["default", name])}: the tool name "${name}" ${why}.`]);
    if (!/^[\w-]{1,64}$/.test(name)) throw refuse("must be at most 64 letters, digits, _ and -");
    if (reserved.includes(name)) throw refuse("is built in. Choose another");
    const names = { tools: [], variables: Object.keys(parameters.json.properties ?? {}), open: false };
    const [problem] = templateProblems(String(rest.confirm), names);
    if (problem) throw new FileError([`${locate(["default", name, "confirm"])}: ${problem.message}`]);
    return checkedTool(name, parameters, rest);
  });
  return { tools, onCallStart: result.value.onCallStart };
}
