// The parsers that run on the media loop, over whatever a caller, a company or a model says.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as core from "#core";
import * as language from "#language";
import { mailboxIn } from "../../packages/core/errand/cues.ts";
import { optsOut, referencesIn } from "../../packages/core/errand/remarks.ts";
import { Vault } from "../../packages/core/vault.ts";
import { OutputParser } from "../../packages/thinker/model/grammar.ts";
import { check, expectLinear, texts } from "./mutations.ts";

const CALLER = [
  "Hello, hi there, um, my name is Dr. Sam O'Neil, that's O-N-E-I-L, B as in boy, and I'd like to book, please.",
  "Yes, no, not Friday, sorry, I mean the third of March 1984, or a week from next Tuesday at half past two p.m.",
  "It's two hundred and twenty one thousand point five dollars and fifty cents, or $1,200.05, to pay.",
  "My card number is 4111 1111 1111 1111 and the PIN is oh four double two, dash 9, it's 415-555-0100.",
  "The address is 12 Mill Lane, apartment 4, in Kansas City, New York, zip code 02541.",
  "My email is j o dot lee at example dot com, or jo.lee@example.com. I was born on 3/3/84, code AB12-C3.",
  "Okay, mm-hm, hmm, uh-huh, yeah, the first one, check up, hold on, that's all for today, thanks, bye.",
];
const MODEL = [
  "<thought>So $30 less.</thought>[EMO:happy] Yes, the **$79** plan. [SPEED:0.8x] [THINKING] <wait/> a < b",
  "# Hours\n- Dr. Lee, 12 Main St. is free Mon-Fri at 3 p.m. on 2027-03-01, 9:30–10am [here](https://a.example/b_c).",
  "1. Call +1 (415) 555-0100 ext. 12 or mail jo@example.com about AB-1234, v1.2.3, 3/4 lb, 5kg, 1,200.50 USD — ok?",
  "And can I just ask, what is your date of birth? Which number can we reach you on, or spell your email, {{name | date}}?",
];
const COMPANY = [
  "Thank you for calling. For billing, press 1. Press two for sales, 3 to cancel, or to return to the main menu press star.",
  "You can say pay my bill. Outages, or something else. For example, say agent if you need one, or say go back.",
  "I can offer $79 a month with no annual contract, instead of $109, plus a $20 fee for a 12-month term. Is that okay?",
  "Can I please have the name, and the last four digits of the card, and a good number to reach you on the account?",
  "Your confirmation number is A B 4 4 1, X7-K92. Don't call me again, please. Leave a message after the tone.",
  "Please call them and lower my bill to at most $80; but don't accept a contract.",
];

const OPTIONS = ["check up", "Dr. Lee", "2:30"].map((value) => ({ value, phrases: [] }));
const KINDS = language.VALUE_KINDS.map((kind) => ({ kind, options: OPTIONS }));
const FORMS = { date: /^\d{4}-\d\d-\d\d$/, time: /^([01]\d|2[0-3]):[0-5]\d$/, digits: /^\d+$/, email: /^\S+@\S+$/ };
const isWithin = (text, { start, end }) => start >= 0 && start < end && end <= text.length;
const isRising = (offsets) => offsets.every((offset, at) => offset >= (offsets[at - 1] ?? 0));
const respelled = language.respeller({ Lee: "Lea", "Main St": "Mane Street" });

function streamed(parser, text, end) {
  return [...(text.match(/.{1,5}/gsu) ?? []).flatMap((piece) => parser.push(piece)), ...parser[end]()];
}

function screened(text, secret) {
  const vault = new Vault();
  vault.entrust("blue 4471");
  vault.expect({ kind: "digits", secret });
  return ["partial", "speak_end"].map((type) => vault.screen({ type, text }).text);
}

function redacted(text) {
  const redactor = new language.Redactor({ today: "2027-03-01" });
  for (const kind of ["name", "address", "email", "date"]) redactor.noteSpeech(text, { kind, past: true });
  return redactor.text(text);
}

/** These are tried on every parser, whatever the seed. */
const KNOWN = [" ", "1", "hello ", "fifty ", "A-", "or "].map((piece) => ["", piece, "is it me, press 1"]);

const PARSERS = {
  ...Object.fromEntries(
    KINDS.map((spec) => [
      `values: ${spec.kind}`,
      {
        samples: CALLER,
        parse: (text) => language.findValues(text, spec, { today: "2027-03-01", asked: true }),
        isSane: (found, text) =>
          found.every(({ value, ...span }) => {
            language.sayValue(value, spec.kind);
            const isNumber = typeof value !== "number" || Number.isFinite(value);
            return isWithin(text, span) && isNumber && (FORMS[spec.kind]?.test(value) ?? true);
          }),
      },
    ]),
  ),
  "keyed values": {
    samples: ["03011984", "12*50", "1430", "14155550100"],
    parse: (keys) => KINDS.map((spec) => language.valueFromKeys(keys, spec, { today: "2027-03-01" })),
    isSane: (values) => !values.some(Number.isNaN),
  },
  "an address in parts": {
    samples: CALLER,
    parse: (text) => language.withPart("12 Mill Lane", text, { kind: "address" }),
  },
  "how finished a turn is": {
    samples: CALLER,
    parse: (text) => ["open", "address"].map((kind) => language.progressOf(text, { kind })),
    isSane: (found) => found.every(Boolean),
  },
  "short replies and moves": {
    samples: CALLER,
    parse: (text) =>
      [
        language.isFarewell,
        language.isPlainYes,
        language.moveIn,
        language.asksForInformation,
        language.signsOff,
        language.asksForTime,
        language.isRequest,
      ].map((judge) => judge(text)),
  },
  "what a question expects": {
    samples: MODEL,
    parse: (text) => [language.expectationOf(text), language.notableTerms(text)],
    isSane: ([{ kind }]) => language.EXPECTED_KINDS.includes(kind),
  },
  secrets: {
    samples: CALLER,
    parse: (text) => [false, true].flatMap((secret) => screened(`4111111111111111 is it. ${text}`, secret)),
    isSane: (all) => all.every((text) => !text.startsWith("4")),
  },
  redaction: {
    samples: CALLER,
    parse: (text) => redacted(`Mail zq@b.example! ${text}`),
    isSane: (text) => !text.includes("zq@b"),
  },
  "a model's output": {
    samples: MODEL,
    parse: (text) => [streamed(new OutputParser(), text, "end"), new OutputParser().push(text)],
  },
  clauses: {
    samples: MODEL,
    parse: (text) => [streamed(new language.ClauseSplitter(), text, "flush"), language.sentences(text)],
    isSane: ([clauses]) => clauses.every(({ length }) => length > 0 && length < 300),
  },
  "reading rules and control tags": {
    samples: MODEL,
    parse: (text) => language.passagesOf(text),
    isSane: (passages) =>
      passages.every(({ manner }) => manner.speed >= 0.5 && manner.speed <= 1.5) &&
      isRising(passages.flatMap(({ words }) => words.map(({ textEnd }) => textEnd))),
  },
  "respellings and templates": {
    samples: MODEL,
    parse: (text) => language.fill(respelled(text).text, { name: text.slice(0, 10) }),
  },
  "who answered": { samples: COMPANY, parse: (text) => [core.cuesIn(text), mailboxIn(text)] },
  menus: {
    samples: COMPANY,
    parse: (text) => [core.optionsIn(text), core.termsOf(core.partsOf(text).body)],
    isSane: ([options]) => options.every(({ keys, words }) => (keys ? /^[\d*#]$/.test(keys) : words)),
  },
  offers: {
    samples: COMPANY,
    parse: (said) => core.offerIn([{ asked: "How much?", said }], { price: { max: 80 }, contract: { equals: false } }),
    isSane: ({ standing, terms }) => standing !== "within" || terms.price <= 80,
  },
  "requests and remarks": {
    samples: COMPANY,
    parse: (text) => [core.requestedIn(text), referencesIn(text), core.codeIn(text), optsOut(text), core.handsOn(text)],
  },
  goals: {
    samples: COMPANY,
    parse: (goal) => [core.limitsIn(goal), core.purposeOf(goal)],
    isSane: ([limits]) => Object.values(limits).every(({ max, min }) => Number.isFinite(max ?? min ?? 0)),
  },
};

test("an answer or a secret that is too long for one pattern is hidden all the same", () => {
  const long = "naïve 😀 words ".repeat(700).trim();
  expect(redacted(`it is at ${long}`)).not.toContain("words");
  const vault = new Vault();
  const placeholder = vault.entrust(long);
  expect(vault.screen({ type: "speak_end", text: "hello" }).text).toBe("hello");
  expect(vault.screen({ type: "speak_end", text: long.replaceAll("😀 ", "") }).text).toContain(placeholder);
});

describe.each(Object.entries(PARSERS))("%s", (_, { samples, parse, isSane = () => true }) => {
  test("any text gives a sane result", () => {
    check(fc.property(texts(samples), (text) => void expect(parse(text)).toSatisfy((found) => isSane(found, text))));
  });

  test("time grows in proportion to length", () => expectLinear(parse, samples, { known: KNOWN }));
});
