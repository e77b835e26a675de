import { afterAll, expect, test } from "vitest";
import { realClock } from "#core";
import { ANY_DAY, findValues } from "#language";
import { chat, EmbeddedSpeech, loadAgent } from "#runtime";
import { replyAfter } from "../support/typing.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());
const bank = await loadAgent("examples/bank");

const replyTo = async (...lines) => replyAfter(await chat(bank, { speech, clock: realClock(), env: {} }), lines);

test.each([
  ["It's four oh two Elm Avenue. Dayton, Ohio. Four five four oh two.", "402 Elm Avenue, Dayton, Ohio 45402"],
  [
    "twelve thirty four west 5th st apartment 6 b kansas city missouri 64105",
    "1234 West 5th Street Apartment 6B, Kansas City, Missouri 64105",
  ],
  [
    "Send it to 9 Court Street in New York, New York, zip code 10004, please",
    "9 Court Street, New York, New York 10004",
  ],
  ["P.O. box 77, Bangor, Maine, oh, zero four four zero one", "PO Box 77, Bangor, Maine 04401"],
  ["3 Bay Road, Tampa, Florida, 33602-1234", "3 Bay Road, Tampa, Florida 33602-1234"],
  ["The address is 1500 Broadway, Denver, Colorado 80202", "1500 Broadway Denver, Colorado 80202"],
  ["8 Oak Lane, Macon, Georgia for 1201", "8 Oak Lane, Macon, Georgia 41201"],
  ["Two, sorry, 27 Elm Road, Reno, Nevada 89501", "27 Elm Road, Reno, Nevada 89501"],
  ["I have no idea", undefined],
])("the address in %j", (text, value) => {
  expect(findValues(text, { kind: "address" }, { today: ANY_DAY, asked: true })[0]?.value).toBe(value);
});

test.each(["There are two on the way", "I paid 50 dollars to drive there"])("%j holds no address", (text) => {
  expect(findValues(text, { kind: "address" }, { today: ANY_DAY, asked: false })).toEqual([]);
});

const CHECKS = "I need a new checkbook";
const SENT = "I'll send a checkbook to";

test.each([
  [["18 Elm Avenue"], "And the town and postal code?"],
  [["18 Elm Avenue", "Dayton, Ohio"], "And the ZIP code?"],
  [["18 Elm Avenue", "That's in Dayton, Ohio", "45402"], `${SENT} 18 Elm Avenue, Dayton, Ohio 45402.`],
  [["18 Elm Avenue, Dayton, Ohio", "45402#"], "Dayton, Ohio 45402."],
  [["18 Elm Avenue, Dayton, Ohio, four five", "four oh two"], "Dayton, Ohio 45402."],
  [["18 Elm Avenue, Dayton, Ohio, four five", "45402"], "Dayton, Ohio 45402."],
  [["18 Elm Avenue", "No, 80 Elm Avenue, Dayton, Ohio 45402"], `${SENT} 80 Elm Avenue, Dayton,`],
  [["18 Elm Avenue, Dayton, Ohio", "I don't know"], `${SENT} 18 Elm Avenue, Dayton, Ohio.`],
  [["18 Elm Avenue", "That's it"], `${SENT} 18 Elm Avenue.`],
  [["18 Elm Avenue, Leeds", "L S 1, 4 A P"], `${SENT} 18 Elm Avenue, Leeds`],
  [["18 Elm Avenue, Dayton, Ohio 45402", "No, it's 80 Elm Avenue"], `${SENT} 80 Elm Avenue, Dayton, Ohio 45402.`],
  [["18 Elm Avenue, Dayton, Ohio 45402", "No, the zip code is 45403"], `${SENT} 18 Elm Avenue, Dayton, Ohio 45403.`],
])("an address in parts: %j", async (lines, reply) => {
  expect(await replyTo(CHECKS, ...lines)).toContain(reply);
});

test("an address is taken from the request itself", async () => {
  expect(await replyTo("I need a new checkbook. Send it to 18 Elm Avenue.")).toBe("And the town and postal code?");
});

test.each([
  [["four one five"], "I have 4 1 5 so far. And the rest?"],
  [["four one five", "five five five", "oh one nine nine"], "I'll text the link to 415-555-0199."],
  [["415 555 019", "415 555 0199"], "I'll text the link to 415-555-0199."],
  [["415 555", "No, 650 555", "0199"], "I'll text the link to 650-555-0199."],
  [["415 555", "zero one nine, bye"], "And the rest?"],
  [["415 555", "0199#"], "I'll text the link to 415-555-0199."],
])("a number in parts: %j", async (lines, reply) => {
  expect(await replyTo("I forgot my password", ...lines)).toContain(reply);
});
