import {
  asksToWait,
  codeIn,
  ERRAND_TOOL,
  type Exchange,
  handsOn,
  LINE_TOOL,
  missingFields,
  namesReference,
  OWNER,
  type View,
} from "#core";
import { localTime, moveIn, plainWords, saysYes, valueAt } from "#language";
import { bargain, lastOffer } from "./bargaining.ts";
import { asksForCallBack, callBackTime } from "./call-back.ts";
import { fieldsIn, fieldsOf } from "./fields.ts";
import { natureOf, sayPurpose } from "./purpose.ts";
import { requestsIn, sayFact } from "./requests.ts";
import { callsOf, lacking, type Move, type Turn } from "./turn.ts";

const HEARS = {
  wantsHolder:
    /\b(?:speak|talk)(?: directly)? (?:to|with) (?:the (?:account ?holder|customer|owner|patient|member|policy ?holder|card ?holder)|your client|him|her|them|a (?:real |live )?(?:person|human))\b|\b(?:account ?holder|customer) (?:must|has to|needs to|(?:is )?(?:there|available|present|on the line))\b|\bonly (?:the account ?holder|(?:discuss|deal|speak))\b|\b(?:don't|can't|cannot) (?:speak|talk|deal) (?:to|with) (?:an? )?(?:a ?i|robots?|bots?)\b/,
  asksIfHuman:
    /\b(?:are you|is this|am i (?:talking|speaking) (?:to|with)) (?:an? |the )?(?:real |live |actual )?(?:robot|bot|a ?i|human|person|recording|machine|account ?holder)\b/,
  asksWho: /\bwho(?:'s| is) (?:this|calling|it|speaking)\b|\bwho am i\b/,
  asksPurpose:
    /\bhow (?:can|may|could) (?:i|we) (?:help|assist)\b|\bwhat can i do\b|\bwhat(?:'s| is) (?:this|it|the call) (?:about|regarding)\b|\b(?:why are you|what are you) calling\b|\breason for\b|\bwhat do you (?:need|want)\b/,
  wrongNumber: /\bwrong number\b|\b(?:no one|nobody) (?:here )?by that name\b/,
  refuses:
    /\b(?:can't|cannot|unable to|not able to|won't be able to) (?:\w+ ){0,2}(?:do|help|offer|lower|change|cancel|verify|find|go|make)\b|\bnothing (?:more |else |better )?(?:that )?(?:i|we) can\b|\b(?:best|lowest|all) (?:that )?(?:i|we) can\b|\bnot (?:possible|interested)\b|\b(?:doesn't|does not|don't) match\b/,
  completes:
    /\b(?:all set|all done|taken care of|(?:that's|that is|it's|it is) (?:now |all )?done|(?:has|have|'ve|'s) (?:now )?(?:been )?(?:applied|cancell?ed|booked|changed|updated|scheduled|processed|submitted|closed|moved|issued|renewed|refilled)|(?:is|are|'re) (?:now )?(?:booked|cancell?ed|confirmed|scheduled))\b/,
  closes:
    /\b(?:anything|something) else\b|\bwill that be all\b|\b(?:good ?bye|bye|have a (?:good|great|nice) (?:day|one))\b/,
  saysNo: /^(?:no|sorry|unfortunately|i'm afraid)\b/,
  stalls:
    /^(?:(?:okay|ok|sure|yes|yeah|all right|alright|certainly|absolutely|of course|no problem|thanks|thank you|i see|hmm|uh huh) ?)+$|\b(?:i can|happy to|glad to) (?:\w+ )?(?:help|do|check|look)\b/,
  checksPresence: /^(?:hello )*(?:are you (?:still )?there|hello|can you hear me)$/,
};
const ASK_REFERENCE = "Could I have a confirmation number?";
const OFFER_OWNER = "Shall I connect you with my client?";
const CANNOT = "I'm sorry, I can't answer that.";
const NUDGE = "Is that something you can help with?";
const MAX_ASKS = 2;

function talkOf({ entries }: View): Exchange[] {
  const talk: Exchange[] = [];
  let asked = "";
  for (const entry of entries) {
    if (entry.role === "agent") asked = `${asked} ${entry.text}`.trim();
    if (entry.role !== "caller") continue;
    const last = talk.at(-1);
    if (last && !asked) last.said += ` ${entry.text}`;
    else talk.push({ asked, said: entry.text });
    asked = "";
  }
  return talk;
}

/** One reply to a person. Each method gives a move if the turn calls for one of its kind. */
class Conversation {
  readonly #talk: Exchange[];
  readonly #last: Exchange;
  readonly #purpose: string;

  constructor(private readonly turn: Turn) {
    const { view, errand } = turn;
    this.#talk = talkOf(view);
    const { asked = "", said = "" } = this.#talk.at(-1) ?? {};
    this.#last = { asked, said: view.said.text || said };
    this.#purpose = errand.acceptedEarlier
      ? "I'm calling to check that the offer we accepted in an earlier call has been applied."
      : sayPurpose(errand);
  }

  async move(): Promise<Move> {
    return (
      this.#afterTransfer() ??
      this.#note() ??
      this.#leave() ??
      (await this.#answer()) ??
      bargain(this.turn, this.#talk) ??
      this.#oblige() ??
      this.#pursue()
    );
  }

  #hears(what: keyof typeof HEARS): boolean {
    return HEARS[what].test(plainWords(this.#last.said));
  }

  #times(words: string): number {
    return this.turn.errand.told.split(words).length - 1;
  }

  /** A new person is told why the agent calls, along with its first answer. */
  #opening(say = ""): string {
    return this.#times(this.#purpose.slice(0, 30)) > 0 ? say : `${this.#purpose} ${say}`.trim();
  }

  get #canConnect(): boolean {
    const { view } = this.turn;
    return view.destinations.includes(OWNER) && callsOf(view, LINE_TOOL.transfer).length === 0;
  }

  #connect(): Move {
    const { onBehalfOf, holdOnly } = this.turn.errand;
    if (this.#canConnect) return { say: `Please hold while I connect ${onBehalfOf}.`, connectOwner: true };
    const summary = `A person ${holdOnly ? "answered" : "wanted the account holder"}, and ${onBehalfOf} could not be reached.`;
    return {
      say: `I'm sorry, I can't reach ${onBehalfOf} right now. We'll call back. Goodbye.`,
      verdict: { status: "needs_info", summary, missing: ["the account holder"] },
    };
  }

  #afterTransfer(): Move | undefined {
    const { view, errand } = this.turn;
    const last = view.entries.at(-1);
    if (errand.holdOnly) return this.#connect();
    if (last?.role !== "tool" || last.name !== LINE_TOOL.transfer) return undefined;
    return { say: `I'm sorry, ${errand.onBehalfOf} didn't answer. Can we go on without them?` };
  }

  #note(): Move | undefined {
    const { view, errand } = this.turn;
    const { asked, said } = this.#last;
    const code = asked.endsWith(ASK_REFERENCE) && !namesReference(said) ? codeIn(said) : undefined;
    const references: Record<string, string> =
      code && errand.notes.references.confirmation !== code ? { confirmation: code } : {};
    const notes = { ...errand.notes, references: { ...errand.notes.references, ...references } };
    const fields = fieldsIn(this.#last, { ...errand, notes }, localTime(view.now, view.call.timezone).date);
    const args = { references, fields };
    const isTried = callsOf(view, ERRAND_TOOL.note).some((call) => JSON.stringify(call.args) === JSON.stringify(args));
    return isTried || Object.keys({ ...references, ...fields }).length === 0
      ? undefined
      : { tool: { name: ERRAND_TOOL.note, args } };
  }

  #leave(): Move | undefined {
    const { view, errand } = this.turn;
    const { asked, said } = this.#last;
    const refusesAlone = asked.endsWith("without them?") && this.#hears("saysNo");
    const namesHolder =
      plainWords(said).includes(` to ${plainWords(errand.onBehalfOf).split(" ")[0]}`) &&
      /\b(?:speak|talk) to\b/i.test(said);
    if (this.#hears("wantsHolder") && !this.#hears("asksIfHuman")) return this.#connect();
    if (namesHolder || refusesAlone || (asked.endsWith(OFFER_OWNER) && saysYes(said))) return this.#connect();
    if (this.#hears("wrongNumber"))
      return {
        say: "I'm sorry to have troubled you. Goodbye.",
        verdict: { status: "failed", summary: "It was a wrong number." },
      };
    if (!asksForCallBack(said) || errand.notes.accepted) return undefined;
    const verdict = {
      status: "call_back" as const,
      summary: `They said: ${said}`,
      callBackAt: callBackTime(said, view),
    };
    return { say: "Of course. Thank you, and goodbye.", verdict };
  }

  async #answer(): Promise<Move | undefined> {
    const { view, errand, likeness } = this.turn;
    // The owner's answer may come after a "take your time".
    const asks = callsOf(view, ERRAND_TOOL.askOwner);
    const since = view.entries.slice(
      view.entries.findLastIndex((entry) => entry.role === "tool" && entry.name === ERRAND_TOOL.askOwner) + 1,
    );
    const isAwaited =
      asks.length > 0 && !since.some((entry) => entry.role === "agent" && /\bThe .+ is |Goodbye/.test(entry.text));
    const text = isAwaited ? `${valueAt(asks.at(-1)?.args, "asked")} ${this.#last.said}` : this.#last.said;
    const requests = await requestsIn(text, view, errand, likeness);
    const lacked = requests.filter(({ value }) => value === undefined);
    if (lacked.length > 0) return lacking(this.turn, lacked, true);
    const answers = requests.map(({ subject, value = "" }) => `The ${subject} is ${sayFact(value)}.`);
    return answers.length > 0 ? { say: this.#opening(answers.join(" ")) } : undefined;
  }

  #oblige(): Move | undefined {
    const { view, errand } = this.turn;
    const { asked, said } = this.#last;
    if (view.round > 1 && view.after?.type !== "withhold" && errand.notes.accepted) return undefined;
    if (this.#hears("asksIfHuman"))
      return { say: this.#opening(`I'm an AI assistant, calling for ${errand.onBehalfOf}.`) };
    if (this.#opening() && !handsOn(said) && !asksToWait(said)) return { say: this.#opening(this.#nextQuestion(true)) };
    if (this.#hears("asksWho")) return { say: `I'm an AI assistant, calling for ${errand.onBehalfOf}.` };
    if (moveIn(said) === "repeat" && asked) return { say: asked };
    if (this.#hears("checksPresence")) return { say: "Yes, I'm here." };
    if (handsOn(said) || (asksToWait(said) && !this.#hears("completes"))) return { say: "Of course." };
    return this.#hears("asksPurpose") && !this.#hears("closes") ? { say: this.#purpose } : undefined;
  }

  /** An errand with limits waits for an offer before it asks for its result. */
  #nextQuestion(isOpening = false): string | undefined {
    const { errand } = this.turn;
    if (this.#needsDeal) return undefined;
    const missing = missingFields(errand, errand.notes);
    const fields = fieldsOf(errand).filter(
      ({ name, question }) => missing.includes(name) && this.#times(question) < MAX_ASKS,
    );
    // A confirmation number exists only once the thing is done.
    const [field] = fields.filter(({ spec }) => !isOpening || spec.kind !== "digits");
    const hasCodeField = fieldsOf(errand).some(({ spec }) => spec.kind === "digits");
    const wantsReference =
      !hasCodeField &&
      errand.notes.accepted &&
      Object.keys(errand.notes.references).length === 0 &&
      this.#times(ASK_REFERENCE) === 0;
    return field?.question ?? (wantsReference ? ASK_REFERENCE : undefined);
  }

  /** Whether the errand has what it came for. With no fields to fill, that depends on the nature of its goal. */
  #isDone(): boolean {
    const { errand } = this.turn;
    const { said } = this.#last;
    const { accepted, references } = errand.notes;
    if (this.#needsDeal || this.#nextQuestion()) return false;
    if (fieldsOf(errand).length > 0) return missingFields(errand, errand.notes).length === 0;
    if (accepted || Object.keys(references).length > 0 || this.#hears("completes")) return !this.#hears("refuses");
    const nature = natureOf(errand);
    if (nature === "do" || this.#isAsking || this.#hears("refuses")) return false;
    return (
      nature === "tell" || !this.#hears("stalls") || (saysYes(said) && /\b(?:if|whether)\b|\?$/.test(this.#purpose))
    );
  }

  get #needsDeal(): boolean {
    const { limits, notes } = this.turn.errand;
    return Object.keys(limits).length > 0 && !notes.accepted;
  }

  /** They have asked a question that nothing has answered. */
  get #isAsking(): boolean {
    const { view, errand } = this.turn;
    return this.#last.said.endsWith("?") && !this.#hears("closes") && !(errand.notes.accepted && view.round > 1);
  }

  #admitIgnorance(): Move {
    const { said } = this.#last;
    if (this.#times(CANNOT) < MAX_ASKS)
      return { say: `${CANNOT} ${this.#canConnect ? OFFER_OWNER : (this.#nextQuestion() ?? "")}`.trim() };
    const verdict = { status: "needs_info" as const, summary: `They asked: ${said}`, missing: [said] };
    return { say: `${CANNOT} I'll check with my client and call back. Goodbye.`, verdict };
  }

  #pursue(): Move {
    const { errand } = this.turn;
    const { asked, said } = this.#last;
    const { accepted } = errand.notes;
    const missing = this.#needsDeal ? [] : missingFields(errand, errand.notes);
    const question = this.#nextQuestion();
    const isRefused = this.#hears("refuses") || (/(?:offer|help with)\?$/.test(asked) && this.#hears("saysNo"));
    if (this.#isDone()) {
      const summary = accepted || fieldsOf(errand).length > 0 ? "" : `They said: ${said}`;
      return { say: "Thank you, that's all I needed. Goodbye.", verdict: { status: "done", summary } };
    }
    if (this.#isAsking && !isRefused) return this.#admitIgnorance();
    if (question && (!isRefused || accepted)) return { say: question };
    if (!isRefused && missing.length === 0 && !this.#hears("closes"))
      return this.#needsDeal || this.#hears("stalls") || this.#times(NUDGE) > 0 ? {} : { say: NUDGE };

    const lacks = missing.length > 0 ? ` They did not give: ${missing.join(", ")}.` : "";
    const summary = `They said: ${said}${accepted ? "" : lastOffer(this.turn, this.#talk)}${lacks}`;
    return {
      say: "I understand. Thank you for your time. Goodbye.",
      verdict: { status: accepted ? "done" : "failed", summary },
    };
  }
}

export function converse(turn: Turn): Promise<Move> {
  return new Conversation(turn).move();
}
