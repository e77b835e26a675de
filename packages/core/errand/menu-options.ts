import { plainWords, sentences } from "#language";
import { KEY_WORD } from "./cues.ts";

/** One thing that a menu offers. Without `keys`, it is chosen by saying `words`. */
export interface MenuOption {
  label: string;
  keys?: string;
  words?: string;
}

export const KEYS: Record<string, string> = {
  ...Object.fromEntries(
    "zero one two three four five six seven eight nine".split(" ").map((word, key) => [word, String(key)]),
  ),
  ...{ oh: "0", won: "1", to: "2", too: "2", for: "4", star: "*", pound: "#", hash: "#" },
};
/** After the first, a menu may leave out the verb: "press 1 to pay, 2 to cancel". */
const KEY = new RegExp(
  `\\b(?:please )?(?:say (\\w+(?: \\w+)?) or )?(?:press(?:ed)?|dial|select)(?: or say)? (?:the )?(${KEY_WORD})\\b(?: key| sign| now)?|(?<=[,.] (?:or |and )?)(\\d|two|three|four|five|six|seven|eight|nine)(?= (?:to|for|if) )`,
  "g",
);
const GREETING = /^.*\b(?:for (?:calling|choosing|your call|quality|training)|(?:welcome|listen(?: carefully)?) to)\b/;

/** Whether choosing the option would bind the owner to something. */
export function commits(label: string): boolean {
  return /\b(?:accept|agree|authori[sz]e|enroll?|(?:confirm|complete|submit) (?:the|this|your) (?:payment|order|purchase|cancellation|change)|charged?)\b/.test(
    label,
  );
}

export function goesBack(label: string): boolean {
  return /\b(?:previous|main) menu\b|\bgo back\b|\bstart over\b/.test(label);
}

const tidy = (label: string) =>
  plainWords(label)
    .replace(/^(?:(?:or|and|for|to|if|you(?:'re| are|'d| would)?|like|want|wish|calling|about|please) )+/, "")
    .replace(/(?: (?:or|and|please))+$/, "");

const trimmed = (gap = "") => gap.replace(/^[\s,.]+|[\s,.]+$/g, "");

/** The label that some words end with. Before the first option, a greeting may run into it. */
function leadIn(gap: string | undefined, isFirst: boolean): string | undefined {
  const sentence = trimmed(gap).split(". ").at(-1) ?? "";
  const words = isFirst ? sentence.replace(GREETING, "") : sentence;
  return /\b(?:for|to|if) .+/.exec(words)?.[0];
}

function keyOptions(text: string): MenuOption[] {
  const found = [...text.matchAll(KEY)];
  const ends = found.map((match) => match.index + match[0].length);
  const gaps = [0, ...ends].map((from, index) => text.slice(from, found[index]?.index));
  // "For sales, press 1" or "Press 1 for sales"? Recognition's full stops cannot be trusted, so the two ends decide first.
  const leads = leadIn(gaps[0], true) !== undefined;
  const trails = /^(?:for|to|if) /.test(trimmed(gaps.at(-1)));
  const stopsAtKeys = ends.filter((end) => text[end] === ".").length * 2 > ends.length;
  const labelsFirst = leads && (!trails || stopsAtKeys);
  return found.map((match, index) => {
    const word = match[2] ?? match[3] ?? "";
    const before = leadIn(gaps[index], index === 0) ?? trimmed(gaps[index]).split(". ").at(-1);
    const after = trimmed(gaps[index + 1]).split(". ")[0];
    const label = labelsFirst || (!trails && index === found.length - 1) ? before : after;
    return { label: tidy(label ?? "") || (match[1] ?? ""), keys: KEYS[word] ?? word };
  });
}

function spokenOptions(text: string): MenuOption[] {
  return sentences(text).flatMap((sentence) => {
    const [, lead = "", list] =
      /^(.*?)\b(?:say|for example|such as)\b(?: things like| something like)?[,:]? (?!or enter|your |the )(.+)$/.exec(
        sentence,
      ) ?? [];
    const choices =
      list
        ?.split(/,? or |, /)
        .map(plainWords)
        .filter(Boolean) ?? [];
    return choices.map((choice) => {
      const [words = "", purpose] = choice.replace(/^(?:just )?say /, "").split(/ (?:for|if) (?=.)/);
      return { label: tidy(purpose ?? (choices.length === 1 && leadIn(lead, true) ? lead : words)), words };
    });
  });
}

/** The options that a menu's words offer, once each. */
export function optionsIn(prompt: string): MenuOption[] {
  const text = prompt.toLowerCase().replace(/[?!;]/g, ".");
  const byKey = keyOptions(text).filter(({ label }) => label);
  const options = byKey.length > 0 ? byKey : spokenOptions(text);
  return options.filter(
    (option, index) => options.findIndex(({ keys, words }) => keys === option.keys && words === option.words) === index,
  );
}
