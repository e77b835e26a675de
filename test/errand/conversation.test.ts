import { expect, test } from "vitest";
import { limitsIn, purposeOf, reportOf, resultSchemaInput, sleep } from "#core";
import { errandCall, INTRODUCTION, talkingCall } from "../support/errand-call.ts";

const OWNER = { owner: { to: { number: "+14155550177" }, warm: true } };

test("with no model, a bill is lowered: verification, a refused offer, a question, an acceptance and a reference", async () => {
  const resultSchema = {
    type: "object",
    properties: { new_price: { type: "number" }, confirmation: { type: "string" }, start_date: { type: "string" } },
  };
  const call = await talkingCall({ errand: { resultSchema } });
  expect(await call.tell("Sure. Can I have the name and the account number, please?")).toBe(
    "The name is Dana Lee. The account number is 44718203.",
  );
  expect(await call.tell("And your date of birth?")).toBe("The date of birth is March 9th, 1984.");
  expect(await call.tell("You're paying $109 now. I can offer $95 a month.")).toMatch(
    /^I can't agree to a price of \$95\./,
  );
  expect(await call.tell("How about seventy five dollars a month?")).toBe("Does that come with a contract?");
  expect(await call.tell("No.")).toBe(
    "I accept a price of $75 and no contract. Could you tell me the confirmation number?",
  );
  expect(await call.tell("It's 5 5 8 2 1.")).toBe("Could you tell me the start date?");
  expect(await call.tell("April first.")).toMatch(/Goodbye\.$/);
  expect(call.report()).toMatchObject({
    status: "done",
    answeredBy: "person",
    notes: {
      accepted: { price: 75, contract: false },
      fields: { new_price: 75, confirmation: "55821", start_date: "2027-04-01" },
    },
  });
  expect(call.isOver()).toBe(true);
});

test("with no model, errands of other kinds work too", async () => {
  const properties = {
    in_stock: { type: "boolean", description: "Do you have it in stock?" },
    price: { type: "number" },
    closing_time: { type: "string" },
  };
  const shop = errandCall({
    errand: { goal: "Find out about the blue kettle", limits: {}, resultSchema: { type: "object", properties } },
  });
  expect(await shop.tell("Hardware store.")).toBe(
    `${INTRODUCTION} I'm calling to find out about the blue kettle. Do you have it in stock?`,
  );
  expect(await shop.tell("Yes we do, and the price is $34.50.")).toBe("Could you tell me the closing time?");
  await shop.tell("Six thirty pm.");
  expect(shop.report()).toMatchObject({
    status: "done",
    notes: { fields: { in_stock: true, price: 34.5, closing_time: "18:30" } },
  });

  const gym = await talkingCall({
    errand: {
      goal: "Cancel my membership",
      limits: {},
      facts: { "membership number": "20417", email: "dana@example.com" },
    },
  });
  expect(await gym.tell("What's the member ID?")).toBe("The member id is 20417.");
  expect(await gym.tell("Could you confirm the email address on file?")).toBe("The email address is dana@example.com.");
  expect(await gym.tell("Would you like to stay for $10 a month?")).toMatch(/^I can't agree/);
  await gym.tell("Okay, that has been cancelled, and your reference number is AB4471.");
  expect(gym.report()).toMatchObject({ status: "done", notes: { references: { reference: "AB4471" } } });

  const table = await talkingCall({
    errand: { goal: "Book a table for two", limits: { day: { oneOf: ["Friday", "Saturday"] } } },
  });
  expect(await table.tell("Friday is full, but I can do Saturday.")).toMatch(/^I accept day Saturday\./);
});

test.each([
  [
    "Remind the patient of their appointment on Friday",
    "I'm calling to remind you of your appointment on Friday.",
    ["Okay, thanks."],
  ],
  ["Find out when the pool opens", "I'm calling to find out when the pool opens.", ["Sure.", "It opens at six."]],
  ["Is the order ready?", "I have a question. Is the order ready?", ["Yes."]],
])("the goal %j, which has no fields, is done once it has its answer", async (goal, purpose, replies) => {
  const call = errandCall({ errand: { goal, limits: {} } });
  expect(await call.tell("Hello?")).toBe(`${INTRODUCTION} ${purpose}`);
  for (const reply of replies) await call.tell(reply);
  expect(call.report()).toMatchObject({ status: "done", summary: `They said: ${replies.at(-1)}` });
});

test.each([
  "What's your mother's maiden name?",
  "Can I have the phone number on the account?",
  "I'll need the serial number.",
  "What's the billing address?",
])("%j is not answered with another fact, and ends with needs_info", async (question) => {
  const call = await talkingCall();
  expect(await call.tell(question)).not.toMatch(/\d|Dana/);
  expect(call.asks).toHaveLength(1);
  expect(call.report()).toMatchObject({ status: "needs_info", missing: [call.asks[0].fact] });
  expect(question.toLowerCase()).toContain(call.asks[0].fact);
});

test("the owner is asked while the line is kept, and a password that they give stays out of the log", async () => {
  const call = await talkingCall({ ask: (clock) => sleep(clock, 40_000).then(() => "bluebird") });
  await call.utter("What's the password on the account?", 5000);
  await call.utter("Sure, take your time.", 45_000);
  expect(call.heard()).toMatch(/Let me ask my client\..*The password is bluebird\./);
  expect(call.asks).toEqual([{ fact: "password", asked: "What's the password on the account?" }]);
  await call.tell("Bluebird, thank you.");
  expect(JSON.stringify(call.stored)).not.toMatch(/bluebird/i);
});

test("an owner who never answers is given up on", async () => {
  const call = await talkingCall({ ask: () => new Promise(() => {}) });
  await call.utter("What's the serial number?", 75_000);
  expect(call.report()).toMatchObject({ status: "needs_info", missing: ["serial number"] });
});

test.each([
  ["Can you call back tomorrow at 3 pm?", "2027-03-02T15:00:00.000Z"],
  ["Our system is down, please try again in two hours.", expect.stringMatching(/^2027-03-01T19:00/)],
  ["This is a bad time.", undefined],
])("%j is reported as a call back", async (words, callBackAt) => {
  const call = await talkingCall();
  await call.tell(words);
  expect(call.report()).toMatchObject({ status: "call_back", callBackAt });
});

test("what it cannot answer it says so, and offers the owner, who is rung and briefed", async () => {
  const call = await talkingCall({ destinations: OWNER });
  expect(await call.tell("Why did the router stop working last week?")).toBe(
    "Let me ask my client. I'm sorry, I can't answer that. Shall I connect you with my client?",
  );
  await call.tell("Yes please.");
  expect(call.transfers).toMatchObject([
    { to: OWNER.owner.to, briefing: expect.stringContaining("Lower my internet bill") },
  ]);
  expect([call.report().status, call.hangUps]).toEqual(["connected", []]);
});

test("when the account holder is wanted and does not answer, the conversation is resumed", async () => {
  const call = await talkingCall({ destinations: OWNER, answers: "unanswered" });
  await call.utter("I need to speak to the account holder.", 35_000);
  expect(call.heard()).toMatch(
    /Please hold while I connect Dana Lee\. I'm sorry, Dana Lee didn't answer\. Can we go on without them\?$/,
  );
  await call.tell("No, I'm afraid not.");
  expect(call.report()).toMatchObject({ status: "needs_info", missing: ["the account holder"] });
  expect(call.transfers).toHaveLength(1);
});

test("holdOnly waits through the queue, and connects the owner without asking a model", async () => {
  const call = errandCall({ errand: { holdOnly: true }, destinations: OWNER, script: [{ say: "No." }] });
  await call.tell("Please hold for the next available agent.");
  expect(await call.tell("This is Sam, how can I help?")).toBe(`${INTRODUCTION} Please hold while I connect Dana Lee.`);
  expect([call.report().status, call.requests]).toEqual(["connected", []]);
});

test("a log that breaks off anywhere keeps its notes, and an offer is never accepted in a second call", async () => {
  const first = await talkingCall();
  await first.tell("Your case number is 90210.");
  await first.tell("I can do $70 a month with no contract.");
  const { log } = first.call;
  const acceptedAt = log.findIndex(({ type, name }) => type === "tool_start" && name === "accept_offer");
  const spokenAt = log.findIndex(({ type, text }) => type === "utterance" && text.startsWith("I accept"));
  expect(acceptedAt).toBeLessThan(spokenAt);
  for (let length = 0; length <= log.length; length++) {
    const report = reportOf(JSON.parse(JSON.stringify(log.slice(0, length))));
    expect(report.notes.accepted !== undefined).toBe(length > acceptedAt);
  }
  const { notes, status } = reportOf(log.slice(0, acceptedAt + 1));
  expect([status, notes.references]).toEqual(["dropped", { case: "90210" }]);

  const second = await talkingCall({ errand: { notes } });
  expect(await second.tell("I can do $60 with no contract, would you like that?")).toMatch(/already accepted/);
  const accept = { name: "accept_offer", args: { price: 60, contract: false } };
  const third = await talkingCall({
    errand: { notes },
    script: [{ afterTool: "accept_offer", say: "Never mind." }, { when: "contract", call: accept }, { say: "Hi." }],
  });
  await third.tell("I can do $60 with no contract.");
  expect(third.events("tool_refuse")).toMatchObject([{ error: expect.stringContaining("already") }]);
  expect(third.report().notes.accepted).toEqual({ price: 70, contract: false });
});

test("a reference that is as long as a card number, and said just before the far end hangs up, is kept", async () => {
  const call = await talkingCall();
  await call.utter("Your tracking number is 940011189922334.", 0);
  call.call.closed();
  await call.until(call.isOver);
  expect(call.report().notes.references).toEqual({ tracking: "940011189922334" });
});

test.each([
  ["Lower my internet bill; accept $80 or less", { price: { max: 80 } }, "Lower my internet bill"],
  ["Get my bill under $80, no contract", { price: { max: 80 }, contract: { equals: false } }, "Get my bill"],
  ["Renew the policy. Don't pay more than $1,200.", { price: { max: 1200 } }, "Renew the policy"],
  ["Get a refund of at least $40", { refund: { min: 40 } }, "Get a refund"],
  ["Dispute the $35 charge, and ask why it was made", {}, "Dispute the $35 charge, and ask why it was made"],
])("the goal %j has limits, which are not told to the far end", (goal, limits, purpose) => {
  expect([limitsIn(goal), purposeOf(goal)]).toEqual([limits, purpose]);
});

test("a typed limit replaces the goal's limit of the same kind, and no other", () => {
  expect(limitsIn("Lower it; $90 at most, no contract", { monthly_cost: { max: 80 } })).toEqual({
    monthly_cost: { max: 80 },
    contract: { equals: false },
  });
});

const CANCEL = { goal: "Cancel my subscription", limits: {} };

test.each([
  [{}, "And who's the account under?", "The name is Dana Lee."],
  [
    {},
    "What's the account number, and can you verify the zip code for me?",
    "The account number is 44718203. The zip code is 94110.",
  ],
  [{}, "Last four of the account number?", "The last four digits of the account number are 8 2 0 3."],
  [{}, "So the account number is 44718203, is that right?", "Yes, that's right."],
  [{}, "And the zip code is 94118, correct?", "No, it is 94110."],
  [{}, "Am I speaking with Dana?", "I'm an AI assistant, calling for Dana Lee."],
  [{}, "How much were you hoping to pay?", "What is the best that you can offer?"],
  [{}, "I see you're on the premium plan at $75 a month.", ""],
  [{ facts: { "drug name": "Lisinopril" } }, "What is the medication?", "The medication is Lisinopril."],
  [{ facts: { current_price: "$109" } }, "What are you paying right now?", "The current price is $109."],
  [CANCEL, "I can confirm the request.", ""],
  [CANCEL, "I've opened a ticket, and the ticket number is 5512.", ""],
  [CANCEL, "Are you sure you want to cancel?", "Yes, please."],
  [CANCEL, "There's a $99 fee. Do you still want to cancel?", "I can't agree to a fee of $99 on my client's behalf."],
  [CANCEL, "Is there anything else?", "Just to be sure, has that been taken care of?"],
])("with %j and no model, %j gets %j", async (errand, words, reply) => {
  const call = await talkingCall({ errand });
  expect(await call.tell(words)).toBe(reply);
});

test("a question that no fact answers goes to the owner as it was put, and a booking fills its fields", async () => {
  const resultSchema = { type: "object", properties: { date: { type: "string" }, time: { type: "string" } } };
  const call = await talkingCall({
    errand: { goal: "Book a check-up", limits: {}, resultSchema },
    ask: async () => "That suits.",
  });
  expect(await call.tell("I have Tuesday at 9:30 am, does that work?")).toBe(
    "Let me ask my client. My client says: That suits.",
  );
  await call.tell("Okay, you're booked for Tuesday at 9:30.");
  expect(call.report()).toMatchObject({ status: "done", notes: { fields: { date: "2027-03-02", time: "09:30" } } });
});

test.each([
  [{ price: "number" }, /needs "properties"/],
  [{ properties: { price: { type: "money" } } }, /money/],
  [{ properties: { price: { $ref: "https://example.com/price" } } }, /ref/],
])("the result schema %j is refused", (schema, problem) => {
  expect(resultSchemaInput.safeParse(schema).error.issues[0].message).toMatch(problem);
});

test("an answer that the owner marks secret stays out of the log, whatever it is called", async () => {
  const call = await talkingCall({ ask: async () => ({ secret: "Okafor" }) });
  expect(await call.tell("What's your mother's maiden name?")).toMatch(/is Okafor\.$/);
  expect(JSON.stringify(call.stored)).not.toContain("Okafor");
});

test.each([
  "Lovely, we will speak to you then, have a good day.",
  "Please rate this call. For good, press 1. For bad, press 2.",
])("a verdict stands when %j comes over the goodbye", async (words) => {
  const call = await talkingCall();
  await call.utter("Please call back tomorrow.", 1500);
  await call.tell(words);
  expect([call.report().status, call.keys, call.isOver()]).toEqual(["call_back", [], true]);
});

test("an offer that is said to be applied is done, even if they hang up before giving a reference", async () => {
  const call = await talkingCall();
  await call.tell("I can do $75 a month with no contract. Would you like that?");
  await call.tell("That has been applied.");
  call.call.closed();
  await call.wait(4000);
  expect(call.report().status).toBe("done");
});

test("a price within the limits, but above most that were seen, is questioned once and then accepted", async () => {
  const prices = [60, 65, 78].map((value) => ({ value, count: 1 }));
  const call = await talkingCall({ errand: { learned: { notes: [], prices } } });
  expect(await call.tell("I can do $75 a month with no contract. Would you like that?")).toMatch(/^That is more than/);
  expect(await call.tell("No, that is the best I can do.")).toMatch(/^I accept .*75/);
});

test("a misheard request is answered, and a call that lacks a fact asks what else the next will need", async () => {
  const call = await talkingCall();
  expect(await call.tell("Please confirm the count number in the sip code.")).toMatch(
    /^The account number is.*zip code/,
  );
  expect(await call.tell("Can I have the member number?")).toMatch(/What else will you need when I call back\?$/);
  await call.tell("You will also need the order number and the date of birth.");
  expect(call.report()).toMatchObject({ status: "needs_info", missing: ["member number", "order number"] });
  expect(call.isOver()).toBe(true);
});

test("a card that is heard as a cart is asked for by its name", async () => {
  const call = await talkingCall();
  expect(await call.tell("Please confirm the last four digits of the cart.")).toContain("last four digits of the card");
});
