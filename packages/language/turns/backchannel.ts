import { ANY_DAY, findValues } from "../values/index.ts";
import { plainWords } from "./words.ts";

const ACKNOWLEDGEMENT =
  "m+|m*h+m+|u+h+|u+m+|huh|a+h+|o+h+|aha|(?:ha)+h?|heh|ok|okay|yes|yeah|yep|yup|right|all right|alright|sure|i see|got it|good|great|cool";
const COURTESY = "please|thanks|thank you|very much|so much|hi|hello|hey";
const FAREWELL =
  "bye|goodbye|good bye|buh|you too|you as well|same to you|take care|cheers|see you|then|now|have a (?:good|great|nice) (?:day|one|night)";

/** Longer speech is meant, whatever its words. The limit also bounds the patterns' backtracking. */
const MAX_WORDS = 10;

function consistsOf(...phrases: string[]): (text: string) => boolean {
  const pattern = new RegExp(`^(?:(?:${phrases.join("|")}) )*$`);
  return (text) => {
    const words = plainWords(text);
    return words === "" || (words.split(" ").length <= MAX_WORDS && pattern.test(`${words} `));
  };
}

/** Whether words said over the other speaker only show attention, and so do not ask for the floor. */
export const isBackchannel = consistsOf(ACKNOWLEDGEMENT, COURTESY);

/** Whether words said over a goodbye only return it. */
export const isFarewell = consistsOf(ACKNOWLEDGEMENT, COURTESY, FAREWELL);

/** Whether the words agree. A mere "mm-hm" does not. */
export function saysYes(text: string): boolean {
  return findValues(text, { kind: "yes_no" }, { today: ANY_DAY, asked: true })[0]?.value === true;
}

const ASSENT =
  "correct|exactly|absolutely|definitely|certainly|of course|fine|perfect|that's|that is|sounds|go ahead|do it|do that|do";
const isOnlyAssent = consistsOf(ACKNOWLEDGEMENT, COURTESY, ASSENT);

/** Whether the words agree and add nothing. "Yes, Friday" may be a correction. */
export function isPlainYes(text: string): boolean {
  return isOnlyAssent(text) && saysYes(text);
}

const isCourtesy = consistsOf(COURTESY, "good (?:morning|afternoon|evening)|there|how are you|how are you doing|today");

/** Whether the words are a greeting or thanks, with nothing to think about. */
export function isPleasantry(text: string): boolean {
  return text !== "" && isCourtesy(text);
}
