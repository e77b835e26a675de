import { digitRuns, replaceRuns } from "#language";

/** Fewer digits than this are a quantity or a key, even if a secret has them too. */
const MIN_DIGITS = { whole: 3, part: 4 };

const digitsOf = (secret: string) => secret.replace(/\D/g, "");

/** A much longer pattern cannot be compiled. */
const MAX_MATCHED = 200;

/** A word may be spelled out, or written apart. All that follows the start of a very long secret is taken for the rest. */
function patternOf(secret: string): RegExp {
  const characters = secret.match(/[\p{L}\d]/gu) ?? [];
  const end = characters.length > MAX_MATCHED ? ".*" : "(?![\\p{L}\\d])";
  return new RegExp(`(?<![\\p{L}\\d])${characters.slice(0, MAX_MATCHED).join("[ .,-]{0,2}")}${end}`, "gisu");
}

/** Puts the placeholder wherever the text repeats a secret, or several of its digits in a row. */
export function hideSecret(text: string, secret: string, placeholder: string, onlyWhole: boolean): string {
  const own = digitsOf(secret);
  const runs = digitRuns(text).filter(
    ({ digits }) =>
      own.length >= MIN_DIGITS.whole &&
      (onlyWhole ? digits === own : digits.includes(own) || (digits.length >= MIN_DIGITS.part && own.includes(digits))),
  );
  const withoutWords = /\p{L}/u.test(secret) ? text.replace(patternOf(secret), placeholder) : text;
  return withoutWords === text
    ? replaceRuns(text, runs, () => placeholder)
    : hideSecret(withoutWords, own, placeholder, onlyWhole);
}

/** Where an unfinished turn breaks off in digits that may be the start of the secret. */
export function startOfSecret(text: string, secret: string): number | undefined {
  const last = digitRuns(text).at(-1);
  return last && !/\w/.test(text.slice(last.end)) && digitsOf(secret).startsWith(last.digits) ? last.start : undefined;
}
