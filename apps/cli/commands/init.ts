import { existsSync } from "node:fs";
import { cp, readdir, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { quoted } from "../terminal.ts";

const STARTER = join(dirname(createRequire(import.meta.url).resolve("#package")), "examples", "starter");

export async function run(dir: string): Promise<void> {
  if (existsSync(dir) && !(await stat(dir)).isDirectory()) throw new Error(`${dir} is a file. Name a new folder.`);
  const taken = (await readdir(STARTER)).map((name) => join(dir, name)).find(existsSync);
  if (taken) throw new Error(`${taken} already exists, so nothing was written. Name a new folder.`);
  await cp(STARTER, dir, { recursive: true });

  const argument = quoted(dir);
  console.log(`Wrote an agent that books tables to ${dir}. Next:

  sealine simulate ${argument}   a simulated caller rings it
  sealine chat ${argument}       you talk to it by typing
  sealine serve ${argument}      it answers real calls`);
}
