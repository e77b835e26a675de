// Checks that packages depend on each other only as docs/architecture.md says, and only through their index.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const MAY_IMPORT = {
  language: [],
  audio: [],
  inference: [],
  core: ["language"],
  perception: ["core", "language", "audio", "inference"],
  voice: ["core", "language", "audio", "inference"],
  search: ["core", "inference"],
  thinker: ["core", "language", "search"],
  providers: ["core", "audio"],
  telephony: ["core", "audio"],
  agent: ["core", "language"],
  store: ["core", "language"],
  dialer: ["core", "language", "store"],
  learning: ["core", "language", "store", "search"],
  simulator: ["core", "language", "audio", "voice", "telephony"],
};
MAY_IMPORT.runtime = Object.keys(MAY_IMPORT);

const SPECIFIER = /(?:\bfrom|\bimport)\s*\(?\s*"([^"]+)"/g;

function problemWith(specifier, file, name, root) {
  if (specifier.startsWith(".")) {
    const [target] = relative(root, join(dirname(file), specifier)).split(sep);
    return target === name || /\/models\/[\w-]+\.json$/.test(specifier)
      ? undefined
      : "leaves its package by a relative path";
  }
  if (specifier.startsWith("#"))
    return MAY_IMPORT[name].includes(specifier.slice(1)) ? undefined : `is not for ${name}`;
  return name === "core" && specifier.startsWith("node:") ? "is I/O, and core has none" : undefined;
}

const root = process.argv[2] ?? "packages";
const problems = [];
let checked = 0;
for (const path of readdirSync(root, { recursive: true }).filter((each) => each.endsWith(".ts"))) {
  const [name] = path.split(sep);
  const file = join(root, path);
  if (!(name in MAY_IMPORT)) {
    problems.push(`${file}: the package ${name} is not in the table.`);
    continue;
  }
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(SPECIFIER)) {
    const problem = problemWith(specifier, file, name, root);
    if (problem) problems.push(`${file}: "${specifier}" ${problem}.`);
    checked++;
  }
}
console.log(problems.join("\n") || `${checked} imports go the right way.`);
process.exitCode = problems.length > 0 ? 1 : 0;
