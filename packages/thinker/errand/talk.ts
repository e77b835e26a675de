import { COMPLETES, type Exchange, LINE_TOOL, type View } from "#core";
import { plainWords } from "#language";
import { sayPurpose } from "./purpose.ts";
import type { Turn } from "./turn.ts";

const HEARS = {
  wantsHolder:
    /\b(?:speak|talk)(?: directly)? (?:to|with) (?:the (?:account ?holder|customer|owner|patient|member|policy ?holder|card ?holder)|your client|him|her|them|a (?:real |live )?(?:person|human))\b|\b(?:account ?holder|customer) (?:must|has to|needs to|(?:is )?(?:there|available|present|on the line))\b|\bonly (?:the account ?holder|(?:discuss|deal|speak))\b|\b(?:don't|can't|cannot) (?:speak|talk|deal) (?:to|with) (?:an? )?(?:a ?i|robots?|bots?)\b/,
  asksIfHuman:
    /\b(?:are you|is this|am i (?:talking|speaking) (?:to|with)) (?:an? |the )?(?:real |live |actual )?(?:robot|bot|a ?i|human|person|recording|machine|account ?holder)\b/,
  asksWho:
    /\bwho(?:'s| is) (?:this|calling|it|speaking)\b|\bwho am i\b|\bam i (?:speaking|talking) (?:to|with)\b|\bare you (?:authori[sz]ed|calling (?:for|on behalf))\b/,
  asksPurpose:
    /\bhow (?:can|may|could) (?:i|we) (?:help|assist)\b|\bwhat can i do\b|\bwhat(?:'s| is) (?:this|it|the call) (?:about|regarding)\b|\b(?:why are you|what are you) calling\b|\breason for\b|\bwhat do you (?:need|want)\b/,
  wrongNumber: /\bwrong number\b|\b(?:no one|nobody) (?:here )?by that name\b/,
  refuses:
    /\b(?:can't|cannot|unable to|not able to|won't be able to) (?:\w+ ){0,2}(?:do|help|offer|lower|change|cancel|verify|find|go|make)\b|\bnothing (?:more |else |better )?(?:that )?(?:i|we) can\b|\b(?:best|lowest|all) (?:that )?(?:i|we) can\b|\bnot (?:possible|interested)\b|\b(?:doesn't|does not|don't) match\b/,
  completes: COMPLETES,
  closes:
    /\b(?:anything|something) else\b|\bwill that be all\b|\b(?:good ?bye|bye|have a (?:good|great|nice) (?:day|one))\b/,
  offersToLook: /\b(?:like|want) me to (?:check|look|see|find)\b|\b(?:shall|should) i (?:check|look|see)\b/,
  asksToProceed: /\bare you sure\b|\b(?:shall|should|can) i (?:go ahead|proceed)\b|\b(?:like|want) (?:me )?to\b/,
  asksBudget:
    /\b(?:hoping|looking|willing|want|like|prepared) to (?:pay|spend)\b|\b(?:your|their) (?:budget|limit|maximum)\b/,
  saysNo: /^(?:no|sorry|unfortunately|i'm afraid)\b/,
  stalls:
    /^(?:(?:okay|ok|sure|yes|yeah|all right|alright|certainly|absolutely|of course|no problem|thanks|thank you|i see|hmm|uh huh) ?)+$|\b(?:i can|happy to|glad to) (?:\w+ )?(?:help|do|check|look)\b/,
  checksPresence: /^(?:hello )*(?:are you (?:still )?there|hello|can you hear me)$/,
};

/** What menus said before the first person is no part of it: "that service has moved" completes no errand. */
function talkOf({ entries, errand }: View): Exchange[] {
  const isChoice = (text: string) =>
    errand?.choices.some(({ words }) => words && plainWords(words) === plainWords(text));
  const talk: Exchange[] = [];
  let asked = "";
  const introduced = entries.findIndex((entry) => entry.role === "agent" && !isChoice(entry.text));
  const answered = entries
    .slice(0, introduced < 0 ? undefined : introduced)
    .findLastIndex((entry) => entry.role === "agent" || (entry.role === "tool" && entry.name === LINE_TOOL.press));
  for (const entry of entries.slice(answered + 1)) {
    if (entry.role === "agent") asked = `${asked} ${entry.text}`.trim();
    if (entry.role !== "caller") continue;
    const last = talk.at(-1);
    if (last && !asked) last.said += ` ${entry.text}`;
    else talk.push({ asked, said: entry.text });
    asked = "";
  }
  return talk;
}

/** A conversation with a person, as it stands when the agent is to reply. */
export class Talk {
  readonly exchanges: Exchange[];
  /** The agent's last words, and the person's since. */
  readonly asked: string;
  readonly said: string;
  readonly purpose: string;

  constructor(readonly turn: Turn) {
    const { view, errand } = turn;
    this.exchanges = talkOf(view);
    this.asked = this.exchanges.at(-1)?.asked ?? "";
    this.said = view.said.text || (this.exchanges.at(-1)?.said ?? "");
    this.purpose = errand.acceptedEarlier
      ? "I'm calling to check that the offer we accepted in an earlier call has been applied."
      : sayPurpose(errand);
  }

  /** The errand has limits, and has not yet had an offer within them. */
  get needsDeal(): boolean {
    const { limits, notes } = this.turn.errand;
    return Object.keys(limits).length > 0 && !notes.accepted;
  }

  /** An earlier round of this reply has just accepted an offer. */
  get hasJustAccepted(): boolean {
    const last = this.turn.view.entries.findLast(({ role }) => role === "caller" || role === "agent");
    return last?.role === "agent" && last.text.startsWith("I accept");
  }

  hears(what: keyof typeof HEARS, said = this.said): boolean {
    return HEARS[what].test(plainWords(said));
  }

  /** How often this person has heard the words. */
  times(words: string): number {
    return this.turn.errand.told.split(words).length - 1;
  }

  /** A new person is told why the agent calls, along with its first answer. */
  opening(say = ""): string {
    return this.times(this.purpose.slice(0, 30)) > 0 ? say : `${this.purpose} ${say}`.trim();
  }
}
