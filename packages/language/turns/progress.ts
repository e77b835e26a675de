import { CARD_LENGTH, isWholeCard, mayBeCardSoFar } from "../secrets.ts";
import { ANY_DAY, findValues, spokenDigits, type ValueSpec } from "../values/index.ts";
import { isBackchannel, isFarewell } from "./backchannel.ts";
import { type Expectation, isDictated } from "./expectation.ts";
import { plainWords } from "./words.ts";

/**
 * How finished a turn sounds from its words. An `opening` is a greeting or preamble with the point still to come.
 * `bare` is a lone yes or no, which is often the start of "yes, but" or "no, make it Friday".
 * `dictating` is a run of digits or letters whose length is not known.
 */
export type Progress = "complete" | "bare" | "likely" | "unclear" | "opening" | "dictating" | "incomplete";

/** Words that cannot end a statement, and sounds of hesitation. */
const DANGLING =
  /\b(?:uh+|um+|hm+|er+|erm|the|an|my|your|our|their|its|and|or|but|because|if|to|for|from|of|at|with|into|about|than|i|i'm|i'd|i'll|i've|it's|we're|wanna|gonna|(?<!\b(?:it|that|there) )(?:is|was)|(?:need|want|like|is|get|have|make|for|to|with) a|(?:would|i'd|i) (?:like|need|want)|can you|could you)$/;
const ASKS_FOR_TIME = /\b(?:let me (?:see|think|check|look)|(?:hold|hang) on|(?:one|a) (?:moment|second|sec|minute))$/;
const GREETING = "hi|hello|hey|good (?:morning|afternoon|evening)";
const OPENER = "yes|yeah|okay|oh|uh|um|so|well";
/** A name after a greeting is never a word that could be read another way, or the time would double with each one. */
const PREAMBLE = new RegExp(
  String.raw`^(?:(?:(?:${GREETING})(?: (?!(?:i|my|this|${GREETING}|${OPENER})\b)\w+)?|${OPENER})(?: |$))*(?:(?:my name is|my name's|this is|it's|i'm|i am)(?: \w+){1,3})?$`,
);
const QUESTION =
  /\b(?:what|when|where|which|who|why|how)(?:'s| is| are| was| do| does| did| can| would| will| much| many| long| time)\b|\b(?:can|could|would|will|do|did) (?:you|i|we) \w+ \w+|\b(?:is|are) (?:there|you) \w+/;
const REQUEST = /\b(?:like|love|want|wanted|need|needed|calling|trying|looking|wondering|hoping)(?: \S+){2}|\bplease\b/;
const CLOSING =
  /\b(?:thanks|thank you|please|bye|goodbye|that(?:'s| is| was|'ll be| will be) (?:all|it|everything)(?: \S+){0,4})(?: (?:very|so) much)?$/;
const PARTING = /\b(?:bye|goodbye|you too|as well|same to you|take care|see you|have a)\b/;
const REFUSAL = /^(?:(?:uh|um) )?no\b/;
const ADDRESS =
  /\baddress is\b|\b(?:\d+|one|two|three|four|five|six|seven|eight|nine|zero|\w+teen|\w+ty|hundred)(?: \w+){1,3} (?:street|st|road|rd|avenue|ave|lane|boulevard)\b/;
const PHONE_NUMBER = /\b(?:phone|mobile|cell|telephone) number(?: is|'s)\b/;
const DIGIT = String.raw`(?:\d|zero|one|two|three|four|five|six|seven|eight|nine)`;
const DIGITS = new RegExp(String.raw`(?:^|\b(?:${DIGIT}|oh|double|is|it's) )(?:${DIGIT}|\d+)$`);
const LETTERS = /(?:^| )[a-z] [a-z] [a-z]$/;
/** A longer reply has gone on to something else. */
const MAX_YES_NO_WORDS = 8;

function holds(text: string, spec: ValueSpec, asked = true): boolean {
  return findValues(text, spec, { today: ANY_DAY, asked }).length > 0;
}

function holdsEvidentValue(text: string): boolean {
  return (["date", "time", "money"] as const).some((kind) => holds(text, { kind }, false));
}

/** Whether the words hold the kind of short answer that was asked for. */
export function answers(text: string, { kind, ...details }: Expectation): boolean {
  return kind !== "open" && kind !== "address" && kind !== "spelling" && holds(text, { kind, ...details });
}

/** Whether the words are only a request for a moment. */
export function asksForTime(text: string): boolean {
  const words = plainWords(text).replace(/ please$/, "");
  return (
    ASKS_FOR_TIME.test(words) && isBackchannel(words.replace(ASKS_FOR_TIME, "").replace(/\b(?:just|give me)\b/g, ""))
  );
}

/** Whether the words ask for something, as opposed to stating it. */
export function isRequest(text: string): boolean {
  const words = plainWords(text).replace(/\bplease\b/, "");
  return REQUEST.test(words) || QUESTION.test(words) || /\bwhat\b|\bhow\b/.test(words);
}

/** Whether the caller asks something or declines, in place of dictating. */
function isAside(words: string): boolean {
  return QUESTION.test(words) || (REFUSAL.test(words) && spokenDigits(words) === "");
}

function ofFreeSpeech(text: string, words: string, expected: Expectation): Progress {
  const lastSentence = plainWords(text.split(/(?<=\?)\s+/).at(-1) ?? "");
  if (QUESTION.test(lastSentence) || CLOSING.test(words)) return "complete";
  if (words === "no") return "bare";
  if (REQUEST.test(words) || QUESTION.test(words) || REFUSAL.test(words)) return "likely";
  // Dictation is easily heard as a time, or as some other word.
  if (isDictated(expected)) return "dictating";
  if (holdsEvidentValue(text)) return "likely";
  return PREAMBLE.test(words) ? "opening" : "unclear";
}

/** Callers also dictate what nobody asked for, and what was asked for in words that were not understood. */
function ofDictation(text: string, words: string): Progress | undefined {
  if (mayBeCardSoFar(text)) return "incomplete";
  if (PHONE_NUMBER.test(words) && !CLOSING.test(words)) return ofAnswer(text, words, { kind: "digits", length: 10 });
  if (/\be ?mail(?: address)? is\b/.test(words)) return ofAnswer(text, words, { kind: "email" });
  if (ADDRESS.test(words) && !REQUEST.test(words)) return ofAnswer(text, words, { kind: "address" });
  return (DIGITS.test(words) && !holdsEvidentValue(text)) || LETTERS.test(words) ? "dictating" : undefined;
}

/** Judges an answer by what was asked. Gives nothing when the caller is talking about something else. */
function ofAnswer(text: string, words: string, expected: Expectation): Progress | undefined {
  switch (expected.kind) {
    case "open":
      return undefined;
    case "digits": {
      const digits = spokenDigits(text);
      const count = digits.length;
      if (count === 0) return undefined;
      if (expected.length === CARD_LENGTH && isWholeCard(digits)) return "complete";
      if (expected.length === undefined) return "dictating";
      // More digits than were asked for may be a recogniser repeating itself, with the rest still to come.
      return count < expected.length ? "incomplete" : count === expected.length ? "complete" : "dictating";
    }
    case "address": {
      // An address ends with its postal code, and begins with a number too.
      const tail = words.split(" ").slice(-6).join(" ");
      const rest = words.slice(0, -tail.length);
      const hasCode = /\D \d{5}$/.test(words) || (rest !== "" && spokenDigits(tail).length >= 5);
      return hasCode ? "complete" : isAside(words) ? undefined : "incomplete";
    }
    case "spelling":
      return QUESTION.test(words) ? undefined : "dictating";
    case "email": {
      const address = findValues(text, { kind: "email" }, { today: ANY_DAY, asked: true }).at(-1);
      // ".co" may be the start of ".co.uk", or of ".com" spelled out.
      if (address) return /\.(?:com|org|net|edu|gov|uk)$/.test(String(address.value)) ? "complete" : "dictating";
      return isAside(words) ? undefined : "incomplete";
    }
    case "name": {
      const [name] = findValues(text, { kind: "name" }, { today: ANY_DAY, asked: true });
      return name && (String(name.value).includes(" ") ? "complete" : "unclear");
    }
    case "text":
      return isBackchannel(text) ? "opening" : "likely";
    case "choice":
      if (!expected.options) return isBackchannel(text) ? "opening" : "complete";
      return answers(text, expected) ? "complete" : undefined;
    case "yes_no":
      if (words.split(" ").length > MAX_YES_NO_WORDS || !answers(text, expected)) return undefined;
      return words.includes(" ") ? "complete" : "bare";
    default:
      if (answers(text, expected)) return "complete";
      return expected.past && /\d/.test(text) ? "incomplete" : undefined;
  }
}

export function progressOf(text: string, expected: Expectation): Progress {
  const words = plainWords(text);
  const isQuestion = text.endsWith("?") && QUESTION.test(words);
  if ((DANGLING.test(words) && !isQuestion) || ASKS_FOR_TIME.test(words)) return "incomplete";
  if (PARTING.test(words) && isFarewell(text)) return "complete";
  return ofAnswer(text, words, expected) ?? ofDictation(text, words) ?? ofFreeSpeech(text, words, expected);
}
