import { country, readBytes, readNumber } from "#agent";
import { MAX_LIST_BYTES, numbersIn } from "#dialer";
import { openDesk } from "#runtime/desk";
import { everyOne } from "#runtime/outbound/campaigning";
import { harmless, printJson, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  data: string;
  file?: string;
  country?: string;
  reason: string;
}

/** One that cannot be read is reported, and does not keep the others off the list. */
async function numbersGiven(typed: readonly string[], { file, country: code }: Options): Promise<string[]> {
  const home = country.optional().safeParse(code);
  if (!home.success) throw new Error(`--country: ${home.error.issues[0]?.message}`);
  const listed = file ? await numbersIn(await readBytes(file, MAX_LIST_BYTES)) : [];
  const given = [...typed.map((written) => ({ line: 0, written })), ...listed];
  if (given.length === 0) throw new Error("Give the numbers, or a list of them with --file.");
  const numbers = given.flatMap(({ line, written }) => {
    const number = readNumber(written, home.data);
    if (typeof number !== "string") return String(number.number);
    console.error(harmless(line ? `${file}:${line}: ${number}` : number));
    process.exitCode = 1;
    return [];
  });
  return [...new Set(numbers)];
}

export async function run(action: "list" | "add" | "remove", typed: string[], options: Options): Promise<void> {
  const { json, data, reason } = options;
  const numbers = action === "list" ? [] : await numbersGiven(typed, options);
  const { desk, close } = await openDesk({ agents: [], dataDir: data, env: process.env, create: action === "add" });
  const report = (value: object, text: string) => (json ? printJson(value) : console.log(harmless(text)));
  try {
    if (action === "add") {
      await desk.doNotCall.add(numbers, reason);
      report({ added: numbers.length }, `Added ${numbers.length} to the do-not-call list.`);
    } else if (action === "remove") {
      const found = await desk.doNotCall.remove(numbers);
      for (const number of numbers) {
        const removed = found.has(number);
        report({ number, removed }, removed ? `Removed ${number}.` : `${number} is not on the list.`);
      }
    } else {
      for await (const entry of everyOne(desk.doNotCall.list, ({ number }) => number))
        report(entry, [entry.number.padEnd(16), entry.addedAt, entry.reason].join("  "));
    }
  } finally {
    await close();
  }
}
