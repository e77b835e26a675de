import type { Command } from "commander";
import { json, wholeNumber } from "./options.ts";

export function speech(program: Command): void {
  program
    .command("hear <audio...>")
    .description("run perception alone on recordings")
    .option("--channel <n>", "the channel to hear, from 0", wholeNumber(255), 0)
    .option("--expect <kind>", "the kind of answer to expect, such as digits, spelling or yes_no", "open")
    .option("--vocabulary <a,b>", "names and terms to listen for", (terms, earlier: string[] = []) => [
      ...earlier,
      ...terms.split(","),
    ])
    .addOption(json())
    .action(async (files, options) => (await import("../commands/hear.ts")).run(files, options));

  program
    .command("say <text>")
    .description("run the voice alone")
    .requiredOption("--out <file>", "the WAV file to write")
    .option("--voice <name>", "the voice to use")
    .addOption(json())
    .action(async (text, options) => (await import("../commands/say.ts")).run(text, options));
}
