import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Writes models/NAME.json as the formatter wants it. */
export async function save(name: string, weights: object): Promise<void> {
  const path = join("models", `${name}.json`);
  await writeFile(path, JSON.stringify(weights));
  execFileSync("npx", ["biome", "format", "--write", path]);
  console.log(`Wrote ${path}.`);
}
