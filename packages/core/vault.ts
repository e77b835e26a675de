import {
  answers,
  CARD_LENGTH,
  type DigitRun,
  digitRuns,
  type Expectation,
  isMostlyDigits,
  isWholeCard,
  mayBeCardSoFar,
  placeholderFor,
  replaceRuns,
  SECRET_PLACEHOLDER,
  secretNamedIn,
  secretsIn,
} from "#language";
import { hideSecret, startOfSecret } from "./entrusted.ts";
import { dateOf, keysOf, keywordsOf, spokenName } from "./errand/facts.ts";
import { namesReference } from "./errand/remarks.ts";
import type { Errand } from "./errand.ts";
import type { Input, Json, ToolResult } from "./events.ts";
import type { SpeakOptions, SpeechChunk, Synthesizer } from "./speech-ports.ts";

/** "Go on" or "Sorry?" between two parts of a secret does not end it. A question about something else does. */
const NEUTRAL_KINDS = ["open", "text", "yes_no"];

const GROUP = 4;

function mapLeaves(value: Json, change: (leaf: string | number) => Json): Json {
  if (typeof value === "string" || typeof value === "number") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (value === null || typeof value === "boolean") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

/** Whether a fact is a secret, whatever its owner listed it under. */
export function isSecret(name: string, value: string): boolean {
  const isNamed = secretNamedIn(spokenName(name)) !== undefined || keywordsOf(name).includes("password");
  return isNamed || isWholeCard(value.replace(/[ -]/g, ""));
}

/** The errand as its call logs it. */
export function withoutSecrets(errand: Errand): Errand {
  return new Vault().guard(errand);
}

/** Keeps one call's secrets in memory, and puts placeholders in their place everywhere else. */
export class Vault {
  readonly #secrets: string[] = [];
  /** Those that a turn ended with, as opposed to drafts of them. */
  readonly #given = new Set<string>();
  #expected: Expectation = { kind: "open" };
  /** Once a secret has been `given`, only a turn of little but digits is taken for another try at it. */
  #request: "none" | "open" | "given" = "none";
  /** The groups of a card number that earlier turns gave. */
  #cardSoFar = "";
  #wantsCard = false;
  /** The owner's, by placeholder. They are resolved for the voice and the keypad, and never for a tool. */
  readonly #entrusted = new Map<string, string>();
  #isOutbound = false;

  /** Takes in an errand's secrets, and facts that are plainly secrets too. What comes back may be logged. */
  guard(errand: Errand): Errand {
    this.#isOutbound = true;
    const facts = Object.entries(errand.facts);
    const hidden = [...Object.entries(errand.secrets), ...facts.filter(([name, value]) => isSecret(name, value))];
    const secrets = Object.fromEntries(hidden.map(([name, value]) => [name, this.entrust(value)]));
    const hide = (text: string) => this.#hideEntrusted(text, true);
    const open = facts.filter(([name]) => !Object.hasOwn(secrets, name));
    return {
      ...errand,
      goal: hide(errand.goal),
      facts: Object.fromEntries(open.map(([name, value]) => [name, hide(value)])),
      secrets,
      voicemail: errand.voicemail && hide(errand.voicemail),
      notes: { ...errand.notes, todo: errand.notes.todo.map(hide) },
      earlierCalls: errand.earlierCalls.map(hide),
    };
  }

  /** Takes in one of the owner's secrets, and gives its placeholder. */
  entrust(secret: string): string {
    const placeholder = `SECRET${this.#secrets.push(secret)}`;
    this.#entrusted.set(placeholder, secret);
    return placeholder;
  }

  revealKeys(keys: string): string {
    return this.#revealIn(keys, (secret) => keysOf(secret) ?? "");
  }

  expect(expected: Expectation): void {
    this.#expected = expected;
    const isMoreDigits = expected.kind === "digits" && expected.length === undefined && this.#cardSoFar !== "";
    if (!expected.secret && (NEUTRAL_KINDS.includes(expected.kind) || isMoreDigits)) return;
    this.#request = expected.secret ? "open" : "none";
    this.#wantsCard = this.#request === "open" && expected.length === CARD_LENGTH;
    if (!this.#wantsCard) this.#cardSoFar = "";
  }

  /** Redacts what the caller said or keyed. Digits that may yet turn out to be a secret wait for the turn's end. */
  screen(event: Input): Input {
    if (event.type !== "partial" && event.type !== "speak_pause" && event.type !== "speak_end")
      return this.#screen(event);
    const starts =
      event.type === "speak_end"
        ? []
        : [...this.#entrusted.values()].flatMap((secret) => startOfSecret(event.text, secret) ?? []);
    const text = this.#hideEntrusted(event.text.slice(0, starts[0]));
    const screened = this.#screen(starts.length > 0 ? { type: "partial", text: `${text}#` } : { ...event, text });
    // A doubt would have the secret read back aloud.
    return "confidence" in screened && screened.text !== event.text ? { ...screened, confidence: undefined } : screened;
  }

  #screen(event: Input): Input {
    if (event.type === "keys") return { ...event, keys: this.#redact(this.#hideEntrusted(event.keys), true) };
    if (event.type === "speak_end") return { ...event, text: this.#redact(event.text, true) };
    if (event.type !== "partial" && event.type !== "speak_pause") return event;
    const text = this.#redact(event.text, false);
    const isCued = this.#isAsked(event.text) || secretNamedIn(event.text) !== undefined;
    const runs = digitRuns(event.text);
    const hasLooseDigits = isCued && digitRuns(text.replace(SECRET_PLACEHOLDER, "")).length > 0;
    if (event.type === "speak_pause" && !hasLooseDigits && !this.#mayOpenCard(text)) return { ...event, text };
    const isDoubtful = ({ digits, end }: DigitRun) =>
      isCued || text !== event.text || (/^[2-6]/.test(digits) && !/\w/.test(event.text.slice(end)));
    // What follows a doubtful digit may be a misheard one.
    const first = runs.find(isDoubtful);
    if (!first && event.type === "partial") return event;
    return { type: "partial", text: first ? `${event.text.slice(0, first.start)}#` : event.text };
  }

  /** For a tool's arguments. */
  reveal(args: Json): Json {
    return mapLeaves(args, (leaf) =>
      typeof leaf === "string"
        ? this.#revealIn(leaf, (digits, placeholder) => (this.#entrusted.has(placeholder) ? placeholder : digits))
        : leaf,
    );
  }

  /** For a tool's result, which may repeat a secret or hold a card number of its own. */
  conceal(result: ToolResult): ToolResult {
    const hide = (text: string) =>
      text.replace(/(?<![\d.])\d{3,}(?:[ -]\d{3,})*(?!\.?\d)/g, (written) => {
        const digits = written.replace(/\D/g, "");
        if (this.#given.has(digits) || isWholeCard(digits)) return this.#keep(digits);
        return written.replace(/\d+/g, (group) => (this.#given.has(group) ? this.#keep(group) : group));
      });
    if (result.status !== "ok") return { ...result, error: hide(result.error) };
    const hideLeaf = (leaf: string | number) => (hide(String(leaf)) === String(leaf) ? leaf : hide(String(leaf)));
    return { ...result, value: mapLeaves(result.value, hideLeaf) };
  }

  /** A voice that reads out the digits, and reports word times for the text with its placeholders. */
  revealedTo(voice: Synthesizer): Synthesizer {
    const reveal = (text: string) =>
      this.#revealIn(text, (secret) =>
        /^[\d -]+$/.test(secret) && !dateOf(secret)
          ? [...secret.replace(/\D/g, "")].join(" ").replace(/(?:\d ){3}\d(?= )/g, "$&,")
          : secret,
      );
    async function* speakRevealed(text: string, options: SpeakOptions): AsyncIterable<SpeechChunk> {
      const wordEnds = [...text.matchAll(/\S+/g)].map((word) => word.index + word[0].length);
      const original = (textEnd: number) =>
        wordEnds.findLast((end) => reveal(text.slice(0, end)).length <= textEnd) ?? 0;
      for await (const chunk of voice.speak(reveal(text), options)) {
        yield { ...chunk, words: chunk.words.map((word) => ({ ...word, textEnd: original(word.textEnd) })) };
      }
    }
    return {
      speak: (text, options) => (reveal(text) === text ? voice.speak(text, options) : speakRevealed(text, options)),
    };
  }

  /** The owner's own text may share digits with a secret, as a card's last four do, and must stay as it is. */
  #hideEntrusted(text: string, onlyWhole = false): string {
    return [...this.#entrusted].reduce(
      (rest, [placeholder, secret]) => hideSecret(rest, secret, placeholder, onlyWhole),
      text,
    );
  }

  #isAsked(text: string): boolean {
    if (this.#request === "given") return this.#expected.secret === true || isMostlyDigits(text);
    return this.#request === "open";
  }

  /** Four digits that complete the answer that was asked for, such as an amount, are not the start of a card. */
  #mayOpenCard(text: string): boolean {
    const { kind, length } = this.#expected;
    const takesAnyDigits = kind === "text" || (kind === "digits" && length === undefined);
    return mayBeCardSoFar(text) && (takesAnyDigits || !answers(text, this.#expected));
  }

  #revealIn(text: string, write: (secret: string, placeholder: string) => string): string {
    return text.replace(SECRET_PLACEHOLDER, (placeholder, index) => {
      const digits = this.#secrets[Number(index) - 1];
      return digits === undefined ? placeholder : write(digits, `SECRET${index}`);
    });
  }

  /** Each value has its own placeholder, so a reply made for a draft is never taken for a reply to the whole. */
  #keep(digits: string, isMeantAsCard = false): string {
    if (!this.#secrets.includes(digits)) this.#secrets.push(digits);
    return placeholderFor(this.#secrets.indexOf(digits) + 1, digits, isMeantAsCard);
  }

  #redact(text: string, isFinal: boolean): string {
    const wantsCard = this.#wantsCard || secretNamedIn(text) === "card";
    // A company's reference can be as long as a card number.
    const isReference = this.#isOutbound && namesReference(text) && !secretNamedIn(text);
    const runs = secretsIn(text, this.#isAsked(text)).filter(({ digits }) => !isReference || isWholeCard(digits));
    return replaceRuns(text, runs, (run) => {
      const joined = this.#cardSoFar + run.digits;
      // More digits than the card has room for mean that the caller has started over.
      const digits = joined.length > CARD_LENGTH ? run.digits : joined;
      if (isFinal) {
        this.#given.add(digits);
        this.#cardSoFar = wantsCard && digits.length <= CARD_LENGTH - GROUP ? digits : "";
        this.#wantsCard ||= this.#cardSoFar !== "";
        this.#request = this.#cardSoFar ? "open" : "given";
      }
      return this.#keep(digits, wantsCard);
    });
  }
}
