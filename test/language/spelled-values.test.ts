import fc from "fast-check";
import { expect, test } from "vitest";
import { answerIn, notableTerms, readAloud, sayValue } from "#language";

test.each([
  ["C-i-n-d-y.", "CINDY"],
  ["It's B. A. R. R. Y., thanks", "BARRY"],
  ["Ste-p-h-e-n.", "STEPHEN"],
  ["Smith, that's S M I T H", "SMITH"],
  ["P H I double L I P S", "PHILLIPS"],
  ["B as in boy, O, B for Bob", "BOB"],
  ["D as in Victor, A, L", "VAL"],
  ["alpha bravo seven four", "AB74"],
  ["j, are, k", "JRK"],
  ["NZXL31.", "NZXL31"],
  ["V A D R thirty one oh seven", "VADR3107"],
  ["J O space L E E", "JO LEE"],
  ["A B C, no sorry, A B D", "ABD"],
  ["Dravk.", "DRAVK"],
  ["I need a person", undefined],
  ["Are you there?", undefined],
  ["Yes.", undefined],
])("%j spells %j", (text, value) => {
  expect(answerIn(text, { kind: "spelling" })).toBe(value);
});

test.each([
  ["john.smith@example.com", "john.smith@example.com"],
  ["It's John dot Smith at example dot com.", "john.smith@example.com"],
  ["My email is j-o-e, underscore, lee, 42 at example.org, thanks", "joe_lee42@example.org"],
  ["a n n double seven at mail dot example dot co dot uk", "ann77@mail.example.co.uk"],
  ["Sure, Mary Jones, all one word, at example dotcom", "maryjones@example.com"],
  ["You can reach me at sam at e-x-a-m-p-l-e dot n-e-t", "sam@example.net"],
  ["sam dash lee at example.com is the best one", "sam-lee@example.com"],
  ["sam at example.com, no sorry, pam at example.com", "pam@example.com"],
  ["sam at example", undefined],
  ["I am at home.", undefined],
])("%j is the address %j", (text, value) => {
  expect(answerIn(text, { kind: "email" })).toBe(value);
});

test("a spelled code is found again as it is written and as it is spoken", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[B-Z][A-Z]{1,7}[1-9]{0,4}$/), (code) => {
      const written = sayValue(code, "spelling");
      const spoken = readAloud(written).map((word) => word.spoken);
      for (const text of [written, spoken.join(" ")]) expect(answerIn(text, { kind: "spelling" })).toBe(code);
    }),
    { seed: 1 },
  );
});

test("the names in speech are noted, and its ordinary words and placeholders are not", () => {
  const text = "[EMO:happy] Great. Dr. Okafor is at the Eastwick Clinic. Your card is SECRET1. Is that OK?";
  expect(notableTerms(text)).toEqual(["Okafor", "Eastwick Clinic"]);
});
