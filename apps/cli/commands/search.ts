import { readNumber } from "#agent";
import { searchKnowledge } from "#runtime/knowledge/search";
import { loadAgent } from "#runtime/load-agent";
import { withSpeech } from "../speech.ts";
import { harmless, paint, printJson, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  count: number;
  calling?: string;
}

export async function run(folder: string, words: string[], { count, calling, json }: Options): Promise<void> {
  const agent = await loadAgent(folder);
  const query = words.join(" ").trim();
  if (!query) throw new Error("The query is empty. Write what a caller would ask.");
  const number = calling === undefined ? undefined : readNumber(calling);
  if (typeof number === "string") throw new Error(`--calling: ${number}`);

  await withSpeech(async (speech) => {
    const found = await searchKnowledge(agent, query, { speech, count, calling: number?.number });
    const { passages, answer = null } = found;
    if (json) return printJson({ passages, answer });
    for (const { score, source, number, headings, sentences } of passages) {
      const place = paint("gray", harmless(`${source} ${number}`));
      console.log(`${score.toFixed(2)}  ${paint("bold", harmless(headings.join(" › ")))}  ${place}`);
      console.log(`      ${sentences.join(" ")}\n`);
    }
    if (!calling) console.log(`With no language model: ${answer ? `"${answer.text}"` : "it does not know."}`);
  });
}
