import { DEFAULT_PHRASES } from "#core";
import { ENGLISH_REPLIES, isEnglish, placeholdersIn } from "#language";
import type { AgentSettings } from "./settings-schema.ts";
import type { CheckedTool } from "./toolbox.ts";
import type { Located } from "./yaml-file.ts";

const saysValues = (template: unknown) =>
  typeof template === "string" && placeholdersIn(template).some(({ format }) => format);

/** All that would make an agent in another language hear or speak English, as `file:line: problem`. */
export function languageProblems(
  { value: settings, locate }: Located<AgentSettings>,
  skills: readonly Located<{ steps: readonly unknown[] }>[],
  tools: readonly Pick<CheckedTool, "name" | "confirm">[],
): string[] {
  if (isEnglish(settings.language)) return [];
  const { language, recognizer, voice, greeting, replies } = settings;
  const problems: string[] = [];
  const add = (at: string, problem: string) => problems.push(`${at}: an agent in "${language}" ${problem}`);
  const here = locate(["language"]);
  const at = (key: string, isGiven: unknown) => (isGiven ? locate([key]) : here);

  if (!recognizer) add(here, 'needs a hosted "recognizer". The embedded one hears only English.');
  if (typeof voice !== "object")
    add(at("voice", voice), 'needs a hosted "voice". The embedded ones speak only English.');
  else if (voice.fallback)
    add(locate(["voice", "fallback"]), 'cannot fall back on an English voice. Remove "fallback".');
  if (!greeting) add(here, 'needs a "greeting".');
  if (saysValues(greeting)) add(locate(["greeting"]), 'cannot use "|" in a placeholder, which writes English.');
  if (replies === ENGLISH_REPLIES) add(here, 'needs the words that mean yes, as in "replies: { yes: [sí, vale] }".');

  const defaults = Object.entries(DEFAULT_PHRASES);
  const english = defaults.filter(([key, phrase]) => Reflect.get(settings.phrases, key) === phrase);
  if (english.length > 0) {
    const lines = english.map(([key, phrase]) => `\n  ${key}: ${JSON.stringify(phrase)}`);
    add(at("phrases", english.length < defaults.length), `needs its own words for these "phrases":${lines.join("")}`);
  }
  for (const skill of skills.filter(({ value }) => value.steps.length > 0))
    add(skill.locate(["steps"]), 'cannot follow "steps", which understand only English. Write them as instructions.');
  for (const { name } of tools.filter(({ confirm }) => confirm === true || saysValues(confirm)))
    add(here, `would read the tool "${name}" back in English. Make its "confirm" a question with no "|" in it.`);
  for (const [name] of Object.entries(settings.mcp).filter(([, { confirm }]) => confirm.length > 0))
    add(locate(["mcp", name, "confirm"]), "would read these tools back in English. Call them from tools.ts instead.");
  return problems;
}
