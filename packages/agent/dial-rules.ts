import {
  type CountryCode,
  getCountryCallingCode,
  type PhoneNumber,
  parsePhoneNumberFromString,
} from "libphonenumber-js/max";
import type { Destination } from "#core";
import type { DialSettings } from "./dial-settings.ts";
import { readNumber } from "./phone-number.ts";

export type NumberCheck = { number: string } | { problem: string };

/** The one judge of where a call or a transfer may go. */
export interface DialRules {
  /** Reads a number as a person wrote it. It comes back as E.164 if it may be dialled. */
  check(written: string): NumberCheck;
  /** Why a call may not be put through to there, if it may not. */
  refusalOf(destination: Destination): string | undefined;
}

/** An exchange may connect these as soon as it has read them, whatever follows. */
const EMERGENCY = /^(?:911|933|988|999|112|110|119|000)/;
/** These cost the caller far more than their country's usual rate, and toll fraud favours them. */
const COSTLY = ["PERSONAL_NUMBER", "PAGER"];
const COUNTRY_NAMES = new Intl.DisplayNames("en", { type: "region" });

/** A number that no country claims counts as being in the main country of its calling code. */
function countryOf(own: string): CountryCode[] {
  const number = parsePhoneNumberFromString(own);
  const country = number && (number.country ?? number.getPossibleCountries()[0]);
  return country ? [country] : [];
}

/**
 * `own` is the agent's number on this call. Its country is the one of numbers that are written without a +, and is
 * allowed unless the settings say otherwise.
 */
export function dialRules(agent: { numbers: readonly string[]; dial: DialSettings }, own?: string): DialRules {
  const homes = [...(own ? [own] : []), ...agent.numbers].flatMap(countryOf);
  const listed = new Set(agent.dial.numbers);
  const countries = agent.dial.countries ?? (listed.size > 0 ? [] : homes);
  const home = homes[0] ?? (countries.length === 1 ? countries[0] : undefined);

  function objectionTo(number: PhoneNumber): string | undefined {
    const type = number.getType();
    if (type === "PREMIUM_RATE") return "is a premium-rate number, and those are never dialled.";
    if (!type && EMERGENCY.test(number.nationalNumber)) return "starts like an emergency number, and is never dialled.";
    if (listed.has(number.number)) return undefined;
    const listIt = 'add it to "dial.numbers" in agent.md.';
    if (!type) return `is in no range of numbers that is in use. Check it; if it is right, ${listIt}`;
    if (COSTLY.includes(type)) return `is a pager or a personal number, which can cost much. To call it, ${listIt}`;
    // Countries that share a calling code share its toll-free numbers.
    const isAllowed = (country: CountryCode) =>
      type === "TOLL_FREE" ? getCountryCallingCode(country) === number.countryCallingCode : country === number.country;
    if (countries.some(isAllowed)) return undefined;
    if (!agent.dial.countries && listed.size + homes.length === 0)
      return 'is in no allowed country, since the agent has no number. Give it one under "numbers" in agent.md, or name one to call from.';
    if (!number.country || countries.length === 0)
      return `is not among those that this agent may call. To call it, ${listIt}`;
    const name = COUNTRY_NAMES.of(number.country);
    return `is in ${name}, which this agent may not call. To allow it, set "dial.countries" in agent.md to [${[...new Set(countries), number.country].join(", ")}].`;
  }

  function check(written: string): NumberCheck {
    const number = readNumber(written, home);
    if (typeof number === "string") return { problem: number };
    const objection = objectionTo(number);
    return objection ? { problem: `${number.number} ${objection}` } : { number: number.number };
  }

  return {
    check,
    refusalOf(destination) {
      const user = "sip" in destination ? /^sips?:([^@;]*)/i.exec(destination.sip)?.[1] : undefined;
      if (user && (/^sos$/i.test(user) || (EMERGENCY.test(user) && user.length === 3)))
        return `sip:${user} is an emergency address, and is never dialled.`;
      // A SIP trunk passes a full number on to the phone network. A name or an extension stays with its host.
      const number = "number" in destination ? destination.number : /^\+?\d{7,}$/.exec(user ?? "")?.[0];
      const verdict = number === undefined ? undefined : check(number);
      return verdict && "problem" in verdict ? verdict.problem : undefined;
    },
  };
}
