import { plainWords, sentences } from "#language";
import { KEY_WORD, withSayMended } from "./cues.ts";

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
  ...{ oh: "0", won: "1", to: "2", too: "2", free: "3", for: "4", pound: "#", hash: "#" },
  ...{ star: "*", stars: "*", start: "*", r: "*" },
};
/** After the first, a menu may leave out the verb: "press 1 to pay, 2 to cancel". */
const KEY = new RegExp(
  `\\b(?:please )?(?:say (\\w+(?: \\w+)?) or )?(?:press(?:ed)?|dial|select)(?: or say)? (?:the )?(${KEY_WORD})\\b(?: key| sign| now)?|(?<= )(\\d|two|too?|three|free|four|for|five|six|seven|eight|nine)(?=,? (?:to|for|if) )`,
  "g",
);
/** Where recognition has left out the full stop before the options that close a menu. */
const RUN_ON = new RegExp(
  `(?<=[a-z])(?<!\\b(?:${KEY_WORD}|key)),?(?= to (?:return to the|go back|repeat (?:this|these))\\b)`,
  "g",
);
const OPENS_LABEL = /^(?:for|to|if) /;
/** Enough for a long menu that has repeated itself. */
const MAX_KEYS = 36;
const GREETING = /^.*\b(?:for (?:calling|choosing|your call|quality|training)|(?:welcome|listen(?: carefully)?) to)\b/;

/** Whether choosing the option would bind the owner to something. */
export function commits(label: string): boolean {
  return /\b(?:accept|agree|authori[sz]e|enroll?|(?:confirm|complete|submit) (?:the|this|your) (?:payment|order|purchase|cancellation|change)|charged|charge (?:your|my|the|this|it))\b/.test(
    label,
  );
}

export function goesBack(label: string): boolean {
  return /\b(?:previous|main) menu\b|\bgo back\b|\bstart over\b/.test(label);
}

const tidy = (label: string) =>
  plainWords(label)
    .replace(/^(?:(?:or|and|for|to|if|you(?:'re| are|'d| would)?|like|want|wish|calling|about|please) )+/, "")
    .replace(/(?: (?:or|and|please)){1,4}$/, "");

const trimmed = (gap = "") => gap.replace(/^[\s,.]+|(?<![\s,.])[\s,.]+$/g, "");

/** The label that some words end with. Before the first option, a greeting may run into it. */
function leadIn(gap: string | undefined, isFirst: boolean): string | undefined {
  const sentence = trimmed(gap).split(". ").at(-1) ?? "";
  const words = isFirst ? sentence.replace(GREETING, "") : sentence;
  return /\b(?:for|to|if) .+/.exec(words)?.[0];
}

/** What a key would be called by the words on one side of it, and how well they fit. */
interface Reading {
  label: string;
  fit: number;
}

function readingBefore(gap: string, isFirst: boolean): Reading {
  const led = leadIn(gap, isFirst);
  const label = led ?? trimmed(gap).split(". ").at(-1) ?? "";
  const isJoined = !gap.trimEnd().endsWith(".");
  // The sentence before the first key is as likely to be a greeting.
  const fit = led && (isJoined || !isFirst) ? 2 : Number(Boolean(led));
  return { label, fit: fit + Number(label !== "" && isJoined) };
}

function readingAfter(gap: string): Reading {
  const label = trimmed(gap).split(". ")[0] ?? "";
  return { label, fit: OPENS_LABEL.test(label) ? 2 + Number(!gap.startsWith(".")) : 0 };
}

/**
 * "For sales, press 1" or "Press 1 for sales"? Recognition's full stops cannot be trusted, and a menu may change from
 * one way to the other, so this takes the reading of the whole that leaves the fewest keys and labels alone.
 */
function labelsIn(gaps: readonly string[]): string[] {
  const keys = [...gaps.keys()].slice(0, -1);
  const readingsOf = (leads: (key: number) => boolean) =>
    keys.map((key): Reading => {
      const [before = "", after = ""] = [gaps[key], gaps[key + 1]];
      if (!leads(key)) return readingAfter(after);
      const isTaken = key > 0 && !leads(key - 1) && !trimmed(before).includes(". ");
      const isLast = key === keys.length - 1;
      const strands = OPENS_LABEL.test(trimmed(after)) && (isLast || !leads(key + 1) || trimmed(after).includes(". "));
      const { label, fit } = isTaken ? { label: "", fit: 0 } : readingBefore(before, key === 0);
      return { label, fit: fit - Number(strands) };
    });
  const candidates = keys.flatMap((turn) =>
    [true, false].map((leadsFirst) => {
      const readings = readingsOf((key) => key <= turn === leadsFirst);
      return { readings, fit: readings.reduce((sum, { fit }) => sum + fit, turn < keys.length - 1 ? -1.5 : 0) };
    }),
  );
  return candidates.sort((a, b) => b.fit - a.fit)[0]?.readings.map(({ label }) => label) ?? [];
}

const keyOf = ([, , pressed, bare]: RegExpExecArray) => KEYS[pressed ?? bare ?? ""] ?? pressed ?? bare ?? "";

/** A number with no verb is a key if it is the next one, or follows a comma. "Open 9 to 5" offers none. */
function keysIn(text: string): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (const match of text.matchAll(KEY)) {
    const [last, bare] = [found.at(-1), match[3]];
    // "Two to" is often written as one word, and so a key is lost.
    const rise = last && match.index > last.index + last[0].length + 2 ? Number(keyOf(match)) - Number(keyOf(last)) : 0;
    const isNext = rise === 1 || (rise === 2 && bare === "free");
    const isListed =
      !/^(?:too?|for|free)$/.test(bare ?? "") && /[,.] (?:or |and )?$/.test(text.slice(0, match.index).slice(-6));
    if (!bare || isNext || isListed) found.push(match);
  }
  return found.slice(0, MAX_KEYS);
}

function keyOptions(text: string): MenuOption[] {
  const found = keysIn(text);
  const ends = found.map((match) => match.index + match[0].length);
  const labels = labelsIn([0, ...ends].map((from, index) => text.slice(from, found[index]?.index)));
  return found.map((match, index) => ({ label: tidy(labels[index] ?? "") || (match[1] ?? ""), keys: keyOf(match) }));
}

/** Recognition breaks a list into sentences, and writes its "or" as "are". It runs to its "or", and then to a full stop. */
const LIST = /\byou can say\b(?:(?!\bsay\b).)*?(?<!\byou) (?:or|are) /g;
const joinedList = (list: string) => list.replaceAll(". ", ", ").replace(/,? (?:or|are) $/, ", ");

function spokenOptions(text: string): MenuOption[] {
  const mended = text
    .replace(/(?:\b(?:or|what),? )?\b(?:say,? |sa)go back\b/g, ". say go back")
    .replace(LIST, joinedList);
  return sentences(mended).flatMap((sentence) => {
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
  const text = withSayMended(prompt).toLowerCase().replace(/[?!;]/g, ".").replace(/["“”]/g, "").replace(RUN_ON, ".");
  const byKey = keyOptions(text).filter(({ label }) => label);
  const options = byKey.length > 0 ? byKey : spokenOptions(text);
  const seen = new Set<string | undefined>();
  return options.filter(({ keys, words }) => !seen.has(keys ?? words) && seen.add(keys ?? words));
}
