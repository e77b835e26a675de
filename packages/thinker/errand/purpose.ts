import { type Errand, GOAL_LEAD_IN, purposeOf } from "#core";

const VERBS =
  "add|arrange|ask|book|cancel|change|check|close|collect|confirm|dispute|downgrade|enquire|extend|file|find|follow|get|have|inform|inquire|invite|lower|make|move|negotiate|notify|offer|open|order|pay|reduce|refill|remind|remove|renew|replace|report|request|reschedule|reserve|return|schedule|see|set|switch|tell|track|transfer|update|upgrade|verify|wait";
const THIRD_PERSON: Record<string, string> = {
  my: "their",
  our: "their",
  mine: "theirs",
  me: "them",
  us: "them",
  "i'm": "they're",
  "i am": "they are",
  "i was": "they were",
  i: "they",
};
/** Those whom these verbs address are the ones who hear the sentence. */
const ADDRESSED =
  /\b(ask|tell|remind|inform|notify|invite|offer) (?:them|the (?:patient|customer|client|guest|member))\b/i;

function bare({ goal }: Errand): string {
  return purposeOf(goal).replace(GOAL_LEAD_IN, "");
}

/** The goal in a few words, for a menu that listens. */
export function topicOf(errand: Errand): string {
  return bare(errand).split(/[.;?](?: |$)|, | and /)[0] ?? "";
}

/** The goal as the agent puts it to a person. */
export function sayPurpose(errand: Errand): string {
  const given = bare(errand);
  const addressed = ADDRESSED.test(given)
    ? given
        .replace(ADDRESSED, "$1 you")
        .replace(/\b(?:their|they|them)\b/gi, (word) => (/their/i.test(word) ? "your" : "you"))
    : given;
  const text = addressed.replace(
    /\b(?:I'm|I am|I was|I|[Mm]y|[Oo]ur|mine|me|us)\b/g,
    (word) => THIRD_PERSON[word.toLowerCase()] ?? word,
  );
  if (text.endsWith("?")) return `I have a question. ${text}`;
  const isOrder = new RegExp(`^(?:${VERBS})\\b`, "i").test(text);
  return isOrder
    ? `I'm calling to ${text.charAt(0).toLowerCase()}${text.slice(1)}.`
    : `I'm calling about this: ${text}.`;
}

/** Whether the goal is met by saying something, by getting an answer, or only by something being done. */
export function natureOf(errand: Errand): "tell" | "ask" | "do" {
  const goal = bare(errand);
  if (
    /^(?:ask (?!(?:\w+ ){0,2}(?:for|to)\b)|(?:find out|check|confirm|see|enquire|inquire|verify)\b)|\b(?:ask|find out) (?:\w+ )?(?:if|whether)\b|\?$/i.test(
      goal,
    )
  )
    return "ask";
  return /^(?:tell|remind|inform|notify|invite)\b/i.test(goal) ? "tell" : "do";
}
