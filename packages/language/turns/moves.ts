import { plainWords } from "./words.ts";

/** What a caller may do at any point, whatever was asked. */
export type Move = "person" | "repeat" | "abandon" | "leave";

const MOVES: readonly (readonly [Move, RegExp])[] = [
  [
    "person",
    /\b(?:speak|talk|transfer me|connect me|put me through)(?: \w+)? (?:to|with) (?:an? |the |some )?(?:real |live |actual )?(?:person|human|someone|somebody|operator|representative|agent|manager)\b|^(?:i (?:want|need) )?(?:an? )?(?:real |live )?(?:person|human|operator|representative|agent)(?: please)?$/,
  ],
  [
    "repeat",
    /\b(?:repeat that|say (?:that|it) again|come again|one more time|what was that|what did you say|didn't (?:catch|hear|get) that)\b|^(?:i'm )?(?:sorry|pardon(?: me)?|excuse me|huh|what|sorry what|repeat)(?: please)?$/,
  ],
  ["abandon", /\b(?:never ?mind|forget (?:it|that|about it)|start (?:over|again)|changed my mind)\b/],
  [
    "leave",
    /\b(?:good ?bye|bye)$|\b(?:that(?:'s| is| was|'ll be| will be| would be| should be)(?: (?:gonna|going to) be| about)? (?:all|it|everything)|nothing else|i'm (?:all )?(?:set|done))(?: (?:i|for|today|now|me|need|needed|thanks|thank|you|very|so|much))*$/,
  ],
];

export function moveIn(text: string): Move | undefined {
  const words = plainWords(text);
  return MOVES.find(([, pattern]) => pattern.test(words))?.[0];
}

const INQUIRY =
  /(?:^|[.,?] )(?:(?:and|but|so|oh|uh|um|also|okay),? )*(?:(?:what|when|where|which|who|why|how)(?! about\b)(?:'s| \S+) \S+|(?:do|does|is|are|will) (?:you|i|it|there|the|my|your) \S+)|\b(?:tell me|know|wondering) (?:what|when|where|which|who|why|how|if|whether)\b/i;

/** Whether the caller wants to be told something, as opposed to having something done. */
export function asksForInformation(text: string): boolean {
  return INQUIRY.test(text) && moveIn(text) === undefined;
}

const WANTS =
  /\b(?:like|want|need|can|could|would|will you|how|what|when|where|why|but|actually|wait|also|another|again|more|same|too|second|other)\b/;

/** Whether an answer to "anything else?" is only thanks or a farewell, whatever else was heard in it. */
export function signsOff(text: string): boolean {
  const words = plainWords(text);
  if (/^(?:yes|yeah|yep)\b/.test(words)) return false;
  const rest = words.replace(/\b(?:thanks|thank you|appreciate it|you too)(?: (?:very|so) much)?$/, "");
  return rest !== words && !WANTS.test(rest);
}

/** Whether the caller opens by taking back something said earlier. */
export function isCorrection(text: string): boolean {
  return /^(?:(?:oh|uh|um) )*(?:no|not|actually|sorry|wait|i mean|i meant|make (?:it|that)|change)\b/.test(
    plainWords(text),
  );
}
