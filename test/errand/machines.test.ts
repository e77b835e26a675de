import { expect, test } from "vitest";
import { cuesIn, optionsIn, usageOf } from "#core";
import { errandCall, INTRODUCTION, talkingCall } from "../support/errand-call.ts";

const MESSAGE = "Sorry to have missed you.";
const MODEL = [{ say: "I'm calling about a bill." }];

test("FR-25: ten minutes of songs and announcements get no reply and cost no tokens, and a person is answered promptly", async () => {
  const call = errandCall({ script: MODEL });
  await call.utter("All of our agents are busy. Please stay on the line.");
  call.sound("music");
  const heard = [
    "Your call is important to us, and will be answered in the order it was received.",
    "Baby, can you hear me, I've been waiting for so long",
    "Did you know that you can pay online?",
    "To get a call back, press 1.",
    "Hello from the other side of the night",
    "Why don't you stop calling, leave me alone",
  ];
  while (call.clock.nowMs() < 600_000) for (const text of heard) await call.utter(text, 9000);
  expect(call.audibleAtMs).toEqual([]);
  expect([call.keys, call.optOuts, call.hangUps]).toEqual([[], [], []]);
  expect(usageOf(call.call.log).requests).toBe(0);

  await call.utter("Hello, this is Sam, how can I help?", 400);
  const endMs = call.clock.nowMs() - 400;
  await call.untilAudible();
  expect(call.audibleAtMs[0] - endMs).toBeLessThan(1200);
  await call.untilQuiet();
  expect(call.heard()).toBe(`${INTRODUCTION} I'm calling about a bill.`);
  expect(call.parties()).toEqual(["hold", "person"]);
  const prompt = JSON.stringify(call.requests.at(-1).messages);
  expect(prompt).toMatch(/Time on hold: 6\d\d s.*call 1 of at most 3/);
  expect(prompt).not.toContain("important to us");
});

test("FR-25: hold has its own time limit, and ends without a word", async () => {
  const call = errandCall({ limits: { holdMs: 120_000 } });
  call.sound("music");
  await call.wait(119_000);
  expect(call.isOver()).toBe(false);
  await call.wait(5000);
  expect(call.report()).toMatchObject({
    status: "dropped",
    answeredBy: "hold",
    summary: expect.stringContaining("2 minutes"),
  });
  expect([call.isOver(), call.heard()]).toEqual([true, ""]);
});

test("a bare hello after music is answered once the music is known to have stopped", async () => {
  const call = errandCall();
  call.sound("music");
  await call.wait(20_000);
  await call.utter("Hello?", 1500);
  expect(call.heard()).toBe("");
  call.sound("background_end", { of: "music" });
  await call.wait(300);
  expect(call.audibleAtMs.length).toBeGreaterThan(0);
});

test("FR-26: a greeting with a pause is voicemail, and a person's long greeting is not", async () => {
  const machine = errandCall();
  await machine.utter("Your call has been forwarded to voicemail.", 550);
  await machine.utter("The person you're trying to reach is not available.");
  expect([machine.parties(), machine.heard()]).toEqual([["voicemail"], ""]);

  const person = errandCall();
  const reply = await person.tell(
    "Good morning and thank you for calling Riverside Dental, this is Anne, how may I direct your call?",
  );
  expect([person.parties(), reply]).toEqual([["person"], `${INTRODUCTION} I'm calling to lower their internet bill.`]);
});

const GREETING =
  "Hi, you have reached Sam. I am sorry that I cannot take your call right now, but it matters to me, so please leave your name and number and a short message after the tone.";

test("FR-27: the message starts after the beep, and plays once in full", async () => {
  const call = errandCall({ errand: { voicemail: "Please ring Dana back." } });
  await call.utter(GREETING, 1000);
  expect(call.audibleAtMs).toEqual([]);
  call.sound("beep");
  await call.until(call.isOver);
  expect(call.heard()).toBe(`${INTRODUCTION} Please ring Dana back.`);
  expect(call.report()).toMatchObject({
    status: "voicemail",
    answeredBy: "voicemail",
    summary: "Left a message on voicemail.",
  });
});

test("FR-27: with no beep it starts after a bounded silence, and starts over if the beep was only late", async () => {
  const call = errandCall();
  await call.utter(GREETING, 3500);
  expect(call.audibleAtMs).toEqual([]);
  await call.wait(1500);
  expect(call.heard()).not.toBe("");
  call.sound("beep");
  await call.until(call.isOver);
  expect(call.heard().split(INTRODUCTION)).toHaveLength(2);
  expect(call.heard().split(MESSAGE)).toHaveLength(2);
});

test.each(["The PIN is 7391.", "It is about account 44718203."])(
  "the message %j gives way to one with nothing private",
  async (voicemail) => {
    const call = errandCall({ errand: { voicemail } });
    await call.utter(GREETING);
    await call.until(call.isOver);
    expect(call.heard()).toContain(MESSAGE);
    expect(call.heard()).not.toMatch(/\d/);
  },
);

test.each([
  [{}, "The mailbox is full. Goodbye.", "voicemail"],
  [{ voicemail: false }, GREETING, "voicemail"],
  [{}, "The number you have dialed is not in service.", "failed"],
])("with %j no message follows %j", async (errand, words, status) => {
  const call = errandCall({ errand });
  await call.utter(words);
  await call.until(call.isOver);
  expect([call.heard(), call.report().status]).toEqual(["", status]);
});

test.each([
  ["picks up during the greeting", [GREETING, "Hello?"]],
  ["picks up, and says hello twice", [GREETING, "Hello?", "Hello?"]],
  ["picks up after the beep", [GREETING, "beep", "Sorry, I was in the shower."]],
  ["says that someone cannot come to the phone", ["She can't come to the phone right now."]],
  ["offers to take a message", ["He's not available, would you like to leave a message?"]],
  ["is on a line that beeps", ["Hello?", "beep"]],
  ["speaks of voicemail later on", ["Hello?", "wait", "You can leave a message on her voicemail after the tone."]],
])("a person who %s is not given the message", async (_, script) => {
  const call = errandCall();
  for (const step of script) {
    if (step === "beep") call.sound("beep");
    else await (step === "wait" ? call.wait(7000) : call.utter(step));
  }
  await call.wait(20_000);
  expect(call.heard()).toMatch(/^Hello, I'm an AI assistant/);
  expect(call.heard()).not.toContain("Sorry to");
  expect(call.parties().at(-1)).toBe("person");
});

test("a screener and the person after it are each told who calls", async () => {
  const call = errandCall();
  expect(
    await call.tell("If you record your name and reason for calling, I'll see if this person is available."),
  ).toMatch(/^Hello, I'm an AI.*internet bill/);
  expect(await call.tell("Thanks. Please stay on the line.")).toBe("");
  await call.wait(30_000);
  expect(await call.tell("Hello?")).toMatch(/^Hello, I'm an AI.*internet bill/);
  expect(call.parties()).toEqual(["screener", "hold", "person"]);
});

test("whatever a model says, each new person first hears that it is an AI and for whom it calls", async () => {
  const call = errandCall({ script: [{ say: "This is Dana." }] });
  await call.utter("Hello?");
  await call.wait(1000);
  await call.utter("Wait, sorry, go on.");
  await call.untilQuiet();
  expect(call.heard().endsWith(`${INTRODUCTION} This is Dana.`)).toBe(true);
  expect(await call.tell("Let me transfer you to billing.")).toBe("This is Dana.");
  await call.wait(40_000);
  expect(await call.tell("Billing, Kim speaking.")).toBe(`${INTRODUCTION} This is Dana.`);
  expect(await call.tell("Hi, my name is Lou, I'm the supervisor, how can I help?")).toBe(
    `${INTRODUCTION} This is Dana.`,
  );
});

test("someone who picks up in silence is spoken to, and a dead line is left", async () => {
  const call = errandCall();
  await call.until(call.isOver, 90_000);
  expect(call.heard()).toMatch(/^Hello, I'm an AI assistant.* Is anyone there\? .*hang up/);
  expect(call.report().status).toBe("dropped");
});

test("a person who asks for a moment is not hurried or hung up on", async () => {
  const call = await talkingCall();
  expect(await call.tell("One moment while I look that up.")).toBe("Of course.");
  const before = call.heard();
  await call.wait(200_000);
  expect([call.heard(), call.isOver()]).toEqual([before, false]);
});

test.each([
  ["For sales, press 1. For billing and payments, press 2. For repairs, press 3.", "2"],
  ["Press one for store hours, press two for questions about your bill, press three for careers.", "2"],
  ["For television. Press 1. For internet. Press to. For mobile. Press 3.", "2"],
  ["Please press 1 to hear our hours, 2 to report an outage, or 3 to discuss your bill.", "3"],
  ["Thank you for calling Acme for television. Press 1 for Internet Press 2. For phones, press three.", "2"],
  ["Welcome to Acme press 1 for hours press 2 for billing. For anything else, press 0.", "2"],
  ["Calls are recorded to help us. Press 1 for hours. Press 2 for billing. To go back, press star.", "2"],
  ["Please press one for careers to for billing. Three for directions.", "2"],
  ["We are open 9 to 5. Press 1 for careers, 2 for billing to return to the main menu press R.", "2"],
  ["Press one for careers, to report an outage. Free for directions for for billing.", "4"],
  ["For careers, press 1. To dispute a charge on your bill, press 2.", "2"],
  ["To give us your reading, press 1. For billing, press 2.", "2"],
  ["To continue in English, press 1. Para espanol, oprima dos.", "1"],
  ["If you are a new customer, press 1. If you are an existing customer, press 2.", "2"],
  ["For careers, press 1. For directions, press 2. To speak to a representative, press 9.", "9"],
  ["For careers, press 1. For directions, press 2.", "0"],
  ["To accept our new offer on your internet bill, press 1. For an agent, press 2.", "2"],
  ["Please enter your account number, followed by the pound key.", "44718203#"],
  ["Using your keypad, enter your date of birth.", "03091984"],
  ["Please enter your five digit postal code.", "94110"],
])("the menu %j gets %s", async (prompt, keys) => {
  const call = errandCall();
  expect(await call.tell(prompt)).toBe("");
  expect(call.keys).toEqual([keys]);
});

test.each([
  ["You can say reservations, billing, or something else.", "billing."],
  ["I'm a virtual assistant. In a few words, tell me why you're calling.", "Lower my internet bill."],
  ["You can say careers, directions. Opening hours are billing.", "billing."],
  ["Thanks for calling. You can see reservations, billing, or something else.", "billing."],
  ["Please stay careers, billing, or directions.", "billing."],
  ["That is closed today. Or see go back.", "go back."],
  ["That is closed today. What say go back?", "go back."],
  ["Please say your zip code.", "94110."],
])("the menu %j is told %j", async (prompt, words) => {
  const call = errandCall();
  expect(await call.tell(prompt)).toBe(words);
  expect(call.events("choice")).toMatchObject([{ prompt, words }]);
});

test.each([
  "You can see it on your bill, or online.",
  "You can see Dr. Lee or Dr. Patel on Friday.",
  "As you can see, prices are up this year, or so they tell me.",
  "You can save twenty dollars or more.",
  "Let me just see if billing or sales has it.",
])("%j is no menu", (words) => {
  expect([cuesIn(words).weight, optionsIn(words)]).toEqual([0, []]);
});

test("a menu is heard out, a key that it missed is pressed again, and a wrong turn is not taken twice", async () => {
  const call = errandCall();
  await call.utter("For your internet bill, press 1.", 1200);
  expect(call.keys).toEqual([]);
  await call.tell("For account changes, press 2.");
  const main = "For your internet bill, press 1. For account changes, press 2.";
  await call.tell(`Sorry, I didn't get that. ${main}`);
  await call.tell("For our mailing address, press 1. To return to the main menu, press star.");
  await call.tell(main);
  expect(call.keys).toEqual(["1", "1", "*", "2"]);
  expect(call.events("choice")[0]).toMatchObject({ prompt: main, keys: "1", option: "your internet bill" });
});

test("a menu that leads nowhere is given up", async () => {
  const call = errandCall();
  for (let round = 0; round < 25 && !call.isOver(); round++)
    await call.tell("For careers, press 1. For directions, press 2.");
  expect(call.report().status).toBe("failed");
});

test("a model gets only the menu steps that are not plain", async () => {
  const call = errandCall({ script: [{ call: { name: "press_keys", args: { keys: "2" } } }] });
  await call.tell("For sales, press 1. For billing, press 3.");
  expect(call.requests).toEqual([]);
  await call.tell("For the east, press 1. For the west, press 2.");
  expect([call.keys, call.heard()]).toEqual([["3", "2"], ""]);
});

test("a menu that wants a fact that nobody can give ends the call with needs_info", async () => {
  const call = errandCall();
  await call.tell("Please enter your member ID, followed by pound.");
  expect(call.report()).toMatchObject({ status: "needs_info", missing: ["member id"] });
  expect(call.keys).toEqual([]);
});

test("someone who takes the call over at once is told who calls, and why", async () => {
  const call = await talkingCall();
  await call.utter("Let me transfer you.", 2500);
  expect(await call.tell("Billing, Kim speaking.")).toBe(`${INTRODUCTION} I'm calling to lower their internet bill.`);
  expect(call.parties()).toEqual(["person", "person"]);
});
