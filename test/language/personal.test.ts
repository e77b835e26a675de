import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Redactor, spokenDigits } from "#language";

const NAME = { kind: "name" };
const DIGITS = { kind: "digits" };
const BIRTH = { kind: "date", past: true };
const ADDRESS = { kind: "address" };
const options = { today: "2027-03-01", keep: ["Maple Street Clinic", "+14155550100"] };

function labelled(text, expected) {
  const redactor = new Redactor({ ...options, labels: true });
  redactor.noteSpeech(text, expected);
  return redactor.text(text);
}

describe("what is found in speech", () => {
  test.each([
    ["Hi, my name is Ngozi Okonkwo and I need a doctor.", "Hi, my name is [name] and I need a doctor."],
    ["hi this is patricia zielinski i lost my card", "hi this is [name] i lost my card"],
    ["It's for my daughter Anouk.", "It's for my daughter [name]."],
    ["Thanks, Mr. O'Brien.", "Thanks, Mr. [name]."],
    ["Is Jennifer Adeyemi's order ready?", "Is [name]'s order ready?"],
    ["Okonkwo. O-K-O-N-K-W-O.", "[name]. [name].", NAME],
    ["Will Brown.", "[name].", NAME],
    ["Call me on (415) 867-5309.", "Call me on [number]."],
    ["four one five, eight six seven, five three oh nine", "[number]"],
    ["The card ending in 4821.", "The card ending in [number]."],
    ["four eight two", "[number]", DIGITS],
    ["My policy number is XK4T9Q.", "My policy number is [number]."],
    ["Write to n.okonkwo@post.example.org today.", "Write to [email] today."],
    ["Good. It's n okonkwo at gmail dot com", "Good. It's [email]"],
    ["I was born on June twelfth, nineteen eighty five.", "I was born on [date of birth]."],
    ["June 12th, 1985, no, June 13th, 1985.", "[date of birth], no, [date of birth].", BIRTH],
    ["Twelfth day, sixth month, in eighty five.", "[date of birth].", BIRTH],
    ["Uh, Ngozi Okonkwo, the fifth of April 1973.", "Uh, [name], [date of birth].", BIRTH],
    ["I was born in nineteen ninety one, um, seventeenth of November.", "I was born in [date of birth]."],
    ["Tell Jack Zielinski that I rang.", "Tell [name] that I rang."],
    [
      "Send it to 1428 Elm Street, apartment 4B, Dayton, Ohio 45402.",
      "Send it to [address], [address], Ohio [number].",
    ],
    ["it's three eighty nine main street forest ranch california", "it's [address] [address] california", ADDRESS],
    ["It's Hauptstrasse 5, Berlin.", "It's [address].", ADDRESS],
  ])("%s", (text, redacted, expected) => expect(labelled(text, expected)).toBe(redacted));

  test.each([
    "This is Maple Street Clinic, on +14155550100. May I help?",
    "On Thursday, March 4th I have 9 AM, 10:30 AM and 2 PM.",
    "Your balance is $12,500.75, and the plans are 49, 79, 109.",
    "That is two thousand five hundred dollars, due 2027-03-04.",
    "It is a ten minute drive, and there are two ways.",
    "My PIN is SECRET1 (4 digits).",
    "I'm calling to pay my bill.",
    "Thank you. Drink plenty of water.",
  ])("nothing in: %s", (text) => expect(labelled(text)).toBe(text));
});

test("a detail has one stand-in, whatever form it takes", () => {
  const redactor = new Redactor(options);
  const record = { patient: "June Okonkwo", dateOfBirth: "1985-06-12", phone: "+14158675309", accountId: 44718203 };
  redactor.noteData(record);
  const { patient, dateOfBirth, phone, accountId } = redactor.data(record);
  const [given, family] = patient.split(" ");
  const day = new Date(dateOfBirth).toLocaleDateString("en-US", { month: "long", day: "numeric", timeZone: "UTC" });
  const [year, month, date] = dateOfBirth.split("-");

  expect(JSON.stringify({ patient, dateOfBirth, phone, accountId })).not.toMatch(/June|Okonkwo|1985|8675309|44718203/);
  expect(phone).toMatch(/^\+1\d{3}55501\d\d$/);
  expect(redactor.text("Thanks, June. See you on June 3rd, Ms. Okonkwo.")).toBe(
    `Thanks, ${given}. See you on June 3rd, Ms. ${family}.`,
  );
  expect(redactor.text("o k o n k w o")).toBe([...family.toUpperCase()].join("-"));
  expect(redactor.text("June twelfth, nineteen eighty five")).toMatch(new RegExp(`^${day}\\w\\w, ${year}$`));
  expect(redactor.text("<keys>06121985</keys>")).toBe(`<keys>${month}${date}${year}</keys>`);
  expect(spokenDigits(redactor.text("four one five eight six seven five three oh nine"))).toBe(phone.slice(2));
  expect(redactor.text("the one that ends 8203")).toBe(
    `the one that ends ${accountId % 10_000}`.replace(/\d+/, (last) => last.padStart(4, "0")),
  );
});

test("data keeps its shape, and what is not personal", () => {
  const redactor = new Redactor(options);
  const data = {
    name: "book",
    plan: { name: "Premium Fibre" },
    balance: 12_500,
    plans: [49, 79, 109],
    open: true,
    next: null,
  };
  redactor.noteData(data);
  expect(redactor.data(data)).toEqual(data);
});

test("an answer that cannot be read as a date keeps its form", () => {
  const redactor = new Redactor(options);
  const answer = "Twelfth day, sixth month, in eighty five.";
  redactor.noteSpeech(answer, BIRTH);
  expect(redactor.text(answer)).toMatch(/^\w+th day, \w+ month, in \w+ty \w+\.$/);
  expect(redactor.text(answer)).not.toBe(answer);
});

test("a stand-in does not depend on the value that it replaces", () => {
  const number = fc.stringMatching(/^[1-9]\d{7}$/);
  const standIn = (digits) => new Redactor({ seed: "call" }).text(`It is ${digits}.`);
  fc.assert(
    fc.property(number, number, (one, other) => standIn(one) === standIn(other)),
    { seed: 1, numRuns: 30 },
  );
});
