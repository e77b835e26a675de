import { KEY_WORD } from "#core";
import { plainWords, sentences } from "#language";

/** One thing that a menu offers. Without `keys`, it is chosen by saying `words`. */
export interface MenuOption {
  label: string;
  keys?: string;
  words?: string;
}

const KEYS: Record<string, string> = {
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
const LEAD = /(?:^|[,.] )(?:or |and |otherwise,? )?(?:for|to|if) (?!calling)[^.]*$/;

const tidy = (label: string) =>
  plainWords(label)
    .replace(/^(?:(?:or|and|for|to|if|you(?:'re| are|'d| would)?|like|want|wish|calling|about|please) )+/, "")
    .replace(/(?: (?:or|and|please))+$/, "");

function keyOptions(text: string): MenuOption[] {
  const found = [...text.matchAll(KEY)];
  const gaps = [0, ...found.map((match) => match.index + match[0].length)].map((from, index) =>
    text.slice(from, found[index]?.index),
  );
  // "For sales, press 1" or "Press 1 for sales"? Recognition's full stops cannot be trusted, so the two ends decide.
  const leads = LEAD.test(gaps[0]?.replace(/[\s,.]+$/, "") ?? "");
  const trails = /^,? (?:for|to|if) /.test(gaps.at(-1) ?? "");
  const labelsFirst =
    leads && (!trails || !/\. *$/.test(gaps[0] ?? "")) ? true : !trails && !/^,? (?:for|to|if) /.test(gaps[1] ?? "");
  return found.map((match, index) => {
    const word = match[2] ?? match[3] ?? "";
    const before = gaps[index]?.replace(/[\s,.]+$/, "") ?? "";
    const after = gaps[index + 1]?.replace(/^[\s,.]+/, "") ?? "";
    const label = labelsFirst ? (LEAD.exec(before)?.[0] ?? before.split(". ").at(-1)) : after.split(". ")[0];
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
      return { label: tidy(purpose ?? (choices.length === 1 && LEAD.test(lead) ? lead : words)), words };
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
