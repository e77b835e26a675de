import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { XMLBuilder } from "fast-xml-parser";

export interface TestCase {
  name: string;
  file?: string;
  seconds?: number;
  failures?: readonly string[];
  /** Why it could not be run. */
  error?: string;
  output?: readonly string[];
}

/** XML 1.0 has no way to write these. */
const legal = (text: string) => text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");

function problemOf(lines: readonly string[]) {
  return lines.length > 0 ? { "@_message": legal(lines[0] ?? ""), "#text": legal(lines.join("\n")) } : undefined;
}

export async function writeJunit(path: string, suite: string, cases: readonly TestCase[]): Promise<void> {
  const counts = {
    "@_name": legal(suite),
    "@_tests": cases.length,
    "@_failures": cases.filter(({ failures = [] }) => failures.length > 0).length,
    "@_errors": cases.filter(({ error }) => error).length,
  };
  const testcase = cases.map(({ name, file, seconds, failures = [], error, output = [] }) => ({
    "@_name": legal(name),
    "@_classname": legal(suite),
    ...(file && { "@_file": legal(file) }),
    ...(seconds !== undefined && { "@_time": seconds.toFixed(3) }),
    failure: problemOf(failures),
    error: problemOf(error ? [error] : []),
    "system-out": legal(output.join("\n")) || undefined,
  }));
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  const xml = builder.build({ testsuites: { ...counts, testsuite: { ...counts, testcase } } });
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `<?xml version="1.0" encoding="UTF-8"?>\n${xml}`);
}
