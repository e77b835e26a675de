import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { type Agent, FileError, readAgent } from "#agent";
import { VOICES } from "#voice";
import { BUILT_IN_TOOLS, TAKE_MESSAGE } from "./built-in-tools.ts";

/** The folder of the agents that come with sealine. */
const EXAMPLES = join(dirname(createRequire(import.meta.url).resolve("sealine/package.json")), "examples");

/** Reads and checks an agent's folder. A mistake throws a `FileError` that names its file and line. */
export async function loadAgent(folder: string): Promise<Agent> {
  const example = join(EXAMPLES, folder);
  if (!existsSync(folder) && existsSync(join(example, "agent.md")))
    throw new FileError([`${folder}: no such folder. Did you mean the example, ${relative(".", example)}?`]);
  return readAgent(folder, { voices: VOICES, builtInTools: BUILT_IN_TOOLS, procedureTools: [TAKE_MESSAGE] });
}
