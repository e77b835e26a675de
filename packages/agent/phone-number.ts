import { type CountryCode, type PhoneNumber, parsePhoneNumberFromString } from "libphonenumber-js/max";
import { field } from "#core";

const MAX_CHARACTERS = 100;
const KEYPAD = "22233344455566677778889999";

/** Takes off what spreadsheets, contact cards and web pages put around a number. */
function unwrapped(written: string): string {
  return (
    written
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/\p{Pd}/gu, "-")
      .trim()
      .replace(/^(?:tel:|[='"])+\s*|"$/gi, "")
      .replace(/^\(\s*\+/, "+(")
      // A cell that was formatted as an amount: 4,155,550,100 or 4155550100.0.
      .replace(/^(\+?\d{9,}|\d{1,3}(?:[,.']\d{3}){3,})(?:[.,]0{1,2})?$/, (_, whole) => whole.replace(/[,.']/g, ""))
      // 1-800-FLOWERS.
      .replace(/(?<=^\+?1?[ .(-]*8\d\d[ .)-]+)(?:[A-Z\d]-?){7}$/, (word) =>
        word.replace(/[A-Z]/g, (letter) => KEYPAD.charAt(letter.charCodeAt(0) - 65)),
      )
  );
}

/** Reads a full number, however it is written, or says what is wrong with it. `home` is for one without a +. */
export function readNumber(written: string, home?: CountryCode): PhoneNumber | string {
  if (written.length > MAX_CHARACTERS) return `"${written.slice(0, 20)}…" is too long for a phone number.`;
  const text = unwrapped(written);
  if (/^\d[.,]?\d*e\+?\d+$/i.test(text))
    return `"${written}" was rounded by a spreadsheet. Format the column as text, and enter the number again.`;
  const parse = (digits: string) => parsePhoneNumberFromString(digits, { defaultCountry: home, extract: false });
  const asWritten = parse(text);
  // People write 00 for + even where the phone network wants another prefix.
  const number = text.startsWith("00") && !asWritten?.isValid() ? parse(`+${text.slice(2)}`) : asWritten;
  if (number?.ext) return `"${written}" has an extension. Give a direct number.`;
  if (number?.isPossible()) return number;
  return /^\+?(?:\d ?){2,6}$/.test(text)
    ? `"${written}" is not a full phone number. Emergency and short numbers are never dialled.`
    : `"${written}" is not a full phone number. Start with + and the country code, as in +1 415 555 0100.`;
}

/** A phone number, however it is punctuated, as E.164. Short codes such as 911 are not possible numbers. */
export const phoneNumber = field.text.transform((written, context) => {
  const number = readNumber(written);
  if (typeof number !== "string" && number.getType() !== "PREMIUM_RATE") return String(number.number);
  const message = typeof number === "string" ? number : `"${written}" is a premium-rate number. Give an ordinary one.`;
  context.addIssue({ code: "custom", message });
  return written;
});
