import { CARD_LENGTH, secretNamedIn } from "../secrets.ts";
import { VALUE_KINDS, type ValueKind, type ValueSpec } from "../values/index.ts";

/** `open` is a request in the caller's own words. */
export type ExpectedKind = ValueKind | "open";
export const EXPECTED_KINDS: readonly ExpectedKind[] = [...VALUE_KINDS, "open"];

/** The kind of answer that the agent is waiting for. */
export interface Expectation extends Omit<ValueSpec, "kind"> {
  kind: ExpectedKind;
  /** The digits of the answer must not be logged or shown to a model. */
  secret?: boolean;
  /** The agent has repeated what the caller said, and asks whether it has it right. */
  readBack?: boolean;
}

export const READ_BACK: Expectation = { kind: "yes_no", readBack: true };

/** Whether the answer comes a few characters or words at a time. */
export function isDictated({ kind }: Expectation): boolean {
  return kind === "digits" || kind === "spelling" || kind === "email" || kind === "address";
}

type Rules = readonly (readonly [RegExp, Expectation])[];

/** A polite frame around the real question, which then follows. */
const FRAME =
  /\b(?:(?:can|could|may) i (?:just )?(?:ask|check),|do you (?:know|remember|recall)(?= (?:what|which|when|where|who|how)\b))/g;
const REQUEST =
  /\b(?:(?:can|could|may) (?:i|we) (?:please |just )*(?:have|get|take|ask|confirm|check|verify|know|grab)|(?:(?:can|could|would|will) you|if you (?:can|could)) (?:please |just )*(?:give|tell|read|say|repeat|provide|confirm|verify|enter|share|describe)|please|(?:i|we)(?:'ll| will)? (?:just |also )?need|(?:tell|give) me)\b/;
const QUESTION_WORD =
  /\b(?:what|which|where|who|whose|why|how|when(?='s|\?| (?:is|are|was|were|do|does|did|have|can|could|should|will|would|suits|works|exactly)\b))\b/;
const CLAUSE_START = String.raw`(?:^|[,:;—] ?|\b(?:and|so|but|okay|ok) )`;
const POLAR = new RegExp(
  String.raw`(?<=${CLAUSE_START})(?:(?:is|are|am|was|were|do|does|did|have|has|could|should|would)(?:n't)?|can|shall|will|may|any\w*) `,
);
/** "And your date of birth?" */
const FRAGMENT = new RegExp(
  String.raw`(?<=${CLAUSE_START})(?:your|the)(?: (?!(?:is|are|was|has|have|will)\b)[\w'-]+){1,5}(?:,? please)?\?`,
);
const SEEKS_AGREEMENT = /\b(?:right|correct|okay|ok|yes)\?|^(?:(?:and|so|okay|ok),? )*(?:you|that|it)\b/;

/** The first match wins, so a narrower subject comes before a broader one. */
const SUBJECTS: Rules = [
  [/\be-?mail\b/, { kind: "email" }],
  [/\bzip\b/, { kind: "digits", length: 5 }],
  [/\bpost(?:al)? ?code\b/, { kind: "spelling" }],
  [/\baddress\b/, { kind: "address" }],
  [/\blast (?:four|4)\b/, { kind: "digits", length: 4 }],
  [
    /\b(?:phone|mobile|cell|telephone|call-?back|contact|best) number\b|\bnumber .*\b(?:reach|call|text) you\b/,
    { kind: "digits", length: 10 },
  ],
  [/\bnumber of (?!the\b|your\b)|\byour age\b/, { kind: "number" }],
  [/\b(?:number|code|digits)\b/, { kind: "digits" }],
  [/\b(?:date of birth|birth ?(?:day|date)|born)\b/, { kind: "date", past: true }],
  [/\b(?:your|patient's|first|last|full) (?:\w+ )?(?:sur)?name\b|\bwhat name\b/, { kind: "name" }],
  [/\bamount\b/, { kind: "money" }],
  [/(?<!\b(?:last|first|more|this|that) )\btime\b/, { kind: "time" }],
  [/(?<!\b(?:a|per|each|every|your) )\b(?:day|date)\b/, { kind: "date" }],
];

/** Forms that settle the kind wherever they stand in the question. */
const FORMS: Rules = [
  [/\b(?:anything|something) else\b|\bwill that be all\b/, { kind: "yes_no" }],
  [/\b(?:how|what)(?: else)? (?:can|may|could) (?:i|we) (?!reach|call|text)|\bwhat brings\b/, { kind: "open" }],
  [/\bspell\b.*\be-?mail\b/, { kind: "email" }],
  [/\bspell\b/, { kind: "spelling" }],
  [/\bhow much\b(?! (?:time|longer|notice))/, { kind: "money" }],
  [/\bhow (?:many|old)\b/, { kind: "number" }],
  [/\bwho(?:'s| is| am i) (?:this|calling|speaking|talking)\b/, { kind: "name" }],
];

/** Forms of a question that names none of the subjects. */
const OTHER_FORMS: Rules = [
  [/^when\b|\b(?:me|us|ask|know) when\b/, { kind: "date" }],
  [/\bwhich\b|^what\b.*[,:] .*\bor\b/, { kind: "choice" }],
  [/^how (?:long|often|far|soon|much)\b/, { kind: "text" }],
  [
    /^(?:why|how)\b|\b(?:happen\w*|describe|the (?:problem|matter|trouble|reason)|(?:more|me) about|you mean)\b/,
    { kind: "open" },
  ],
];

function firstMatch(rules: Rules, text: string): Expectation | undefined {
  return rules.find(([pattern]) => pattern.test(text))?.[1];
}

function positionOf(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.index ?? Infinity;
}

/** "Tea or coffee?" offers a choice. "Any pain or swelling?" does not. */
function ofPolar(question: string): Expectation {
  return { kind: /\bor\b(?! not\b)/.test(question) && !/\b(?:any\w*|ever)\b/.test(question) ? "choice" : "yes_no" };
}

/** What a piece of the agent's speech asks for, judged from its last question. */
export function expectationOf(speech: string): Expectation {
  const sentences = speech
    .toLowerCase()
    .replaceAll("’", "'")
    .split(/(?<=[.?!])\s+/);
  const sentence = sentences.findLast((each) => each.includes("?")) ?? sentences.at(-1) ?? "";
  const question = sentence.replace(FRAME, ",");
  const isQuestion = question.includes("?");
  const askedAt = Math.min(...[REQUEST, QUESTION_WORD, FRAGMENT].map((form) => positionOf(form, question)));

  const secret = secretNamedIn(question);
  // However it is worded, a request for a secret must be noticed. "Is that your card number?" is not one.
  if (secret && (askedAt < Infinity || (isQuestion && !/\b(?:is|was) (?:that|this|it)\b|\bshall\b/.test(question)))) {
    return { kind: "digits", secret: true, ...(secret === "card" && { length: CARD_LENGTH }) };
  }
  const form = firstMatch(FORMS, question);
  if (form) return form;
  // The form that comes first governs the rest: "Is it worse when you lie down?" asks for no date.
  const polarAt =
    isQuestion && !REQUEST.test(question.replace(/\bplease\b/, "")) ? positionOf(POLAR, question) : Infinity;
  if (polarAt < askedAt) return ofPolar(question.slice(polarAt));
  if (askedAt < Infinity) {
    const asked = question.slice(askedAt);
    const subject = firstMatch(SUBJECTS, asked) ?? firstMatch(SUBJECTS, /^please\W*$/.test(asked) ? question : "");
    return subject ?? (isQuestion ? (firstMatch(OTHER_FORMS, asked) ?? { kind: "text" }) : { kind: "open" });
  }
  if (!isQuestion) return { kind: "open" };
  return /\bor\b/.test(question) || SEEKS_AGREEMENT.test(question) ? ofPolar(question) : { kind: "open" };
}
