import { plainWords } from "./turns/words.ts";
import { type DigitRun, digitRuns } from "./values/index.ts";

export const CARD_LENGTH = 16;
/** A run this long is treated as a card even when its check digit fails, since recognition drops and swaps digits. */
const MIN_CARD_DIGITS = 12;
/** Fewer digits are a quantity or a choice, not a code. */
const MIN_CODE_DIGITS = 3;

const MAX_WORDS_AROUND_DIGITS = 4;

const CARD =
  /\b(?:card(?:'s)? (?:number|details)|number (?:on|of) (?:the|your|my) (?:\w+ )?card|card is|long number)\b/i;
const ENGLISH_CODE =
  /\b(?:pin|cvv|cvc|security code|passcode|pass code|verification code|one-time code|social security|ssn)\b/i;
/** The same in Spanish, Portuguese, French, Italian, German and Dutch. */
const FOREIGN_CODE =
  /c[oó]digo (?:de (?:segur|verific)|secreto)|\b(?:senha|contraseña|clave secreta)\b|code (?:secret|confidentiel|de (?:sécurité|vérification))|cryptogramme|codice (?:segreto|di (?:sicurezza|verifica))|geheimzahl|prüf(?:nummer|ziffer)|(?:sicherheits|bestätigungs|beveiligings|verificatie|pin)code/i;
const CODE = new RegExp(`${ENGLISH_CODE.source}|${FOREIGN_CODE.source}`, "i");
const PART_OF_CARD = /\b(?:last (?:four|4)|end(?:s|ing) (?:in|with))\b/i;

/** The kind of secret that the words are about. The last digits of a card are not one. */
export function secretNamedIn(text: string): "card" | "code" | undefined {
  if (CODE.test(text)) return "code";
  return CARD.test(text) && !PART_OF_CARD.test(text) ? "card" : undefined;
}

function passesLuhn(digits: string): boolean {
  const doubled = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 1 ? 2 : 1));
  return doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** Whether the digits have a card's length and check digit. American Express cards have 15 and start with 34 or 37. */
export function isWholeCard(digits: string): boolean {
  return digits.length === (/^3[47]/.test(digits) ? 15 : CARD_LENGTH) && passesLuhn(digits);
}

/** Whether the text breaks off after one, two or three groups of four digits that could open a card number. */
export function mayBeCardSoFar(text: string): boolean {
  const last = digitRuns(text).at(-1);
  return last !== undefined && !/\w/.test(text.slice(last.end)) && /^[2-6]\d{3}(?:\d{4}){0,2}$/.test(last.digits);
}

/** Runs with at most one word between them count as one, so that a misheard digit leaves none behind. */
function joined(text: string, runs: readonly DigitRun[]): DigitRun[] {
  const groups: DigitRun[] = [];
  for (const run of runs) {
    const last = groups.at(-1);
    const gap = last && plainWords(text.slice(last.end, run.start));
    if (last && !gap?.includes(" ") && !isWholeCard(last.digits))
      Object.assign(last, { digits: last.digits + run.digits, end: run.end });
    else groups.push({ ...run });
  }
  return groups;
}

/** The stretches of a turn that hold a secret: any long run of digits, and short ones when one was asked for or named. */
export function secretsIn(text: string, asked: boolean): DigitRun[] {
  const isAmount = ({ start, end }: DigitRun) =>
    text[start - 1] === "$" || /^\W?(?:dollars?|cents|bucks)\b/i.test(text.slice(end));
  const runs = digitRuns(text).filter((run) => !isAmount(run));
  const cueAt = asked ? 0 : secretNamedIn(text) ? Math.max(text.search(CODE), text.search(CARD)) : Infinity;
  const long = runs.filter(({ start, digits }) => start < cueAt && digits.length >= MIN_CARD_DIGITS);
  const cued = joined(
    text,
    runs.filter(({ start }) => start >= cueAt),
  );
  return [...long, ...cued.filter(({ digits }) => digits.length >= MIN_CODE_DIGITS)];
}

/** Whether a turn is digits and little else, as a second try at a PIN is. */
export function isMostlyDigits(text: string): boolean {
  const rest = plainWords(replaceRuns(text, digitRuns(text), () => ""));
  return rest.split(" ").length <= MAX_WORDS_AROUND_DIGITS;
}

/** Stands for a secret wherever text is logged or shown to a model. */
export const SECRET_PLACEHOLDER = /\bSECRET(\d+)\b(?: \((\d+) digits(, not a valid card)?\))?/g;

/** It says what a thinker needs in order to ask again, and nothing about the digits. */
export function placeholderFor(index: number, digits: string, isMeantAsCard: boolean): string {
  const isWrong = isMeantAsCard && digits.length > MIN_CARD_DIGITS && !passesLuhn(digits);
  return `SECRET${index} (${digits.length} digits${isWrong ? ", not a valid card" : ""})`;
}

/** The first placeholder in a text that stands for as many digits as are wanted. */
export function placeholderIn(text: string, length?: number): string | undefined {
  const fits = (count: number) => length === undefined || count === length || (length === CARD_LENGTH && count === 15);
  const found = [...text.matchAll(SECRET_PLACEHOLDER)].find(([, , count, isWrong]) => !isWrong && fits(Number(count)));
  return found && `SECRET${found[1]}`;
}

export function replaceRuns(text: string, runs: readonly DigitRun[], replacement: (run: DigitRun) => string): string {
  let copied = 0;
  const pieces = runs.map((run) => {
    const piece = text.slice(copied, run.start) + replacement(run);
    copied = run.end;
    return piece;
  });
  return pieces.join("") + text.slice(copied);
}
