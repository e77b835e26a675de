import { afterAll, describe, expect, test } from "vitest";
import { historyOf, realClock } from "#core";
import { chat, EmbeddedSpeech, loadAgent } from "#runtime";
import { scenarioSchema, scriptedModel } from "#simulator";
import { procedureThinker } from "#thinker";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { replyAfter } from "../support/typing.ts";

const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

/** A Monday. */
const NOW = new Date("2027-03-01T17:00:00Z");

async function talkTo(agent, script) {
  const clock = realClock(NOW);
  const model = script && scriptedModel(scenarioSchema.parse({ model: script, steps: [{ waitMs: 0 }] }).model, clock);
  const call = await chat(typeof agent === "string" ? await loadAgent(agent) : agent, {
    speech,
    clock,
    env: {},
    standIn: model,
  });
  return {
    ...call,
    tell: (...lines) => replyAfter(call, lines),
    runs: (name) =>
      call.log.filter((event) => event.type === "tool_start" && event.name === name).map(({ args }) => args),
  };
}

const BOOKING = ["This is Sam Taylor, I'd like to book an appointment on Tuesday at 2 pm", "June 12 1985"];

describe("the clinic", () => {
  test("several slots come from one sentence, and from an introduction before it", async () => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell("Hi, my name is Sam Taylor.")).toBe("How can I help you?");
    expect(await call.tell("Can I see a doctor on Friday at nine?")).toBe("And your date of birth?");
  });

  test("an emergency that names a day breaks into a booking", async () => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell("I'd like to book an appointment", "I have chest pain today")).toContain("dial 9 1 1");
  });

  test.each([
    ["No, Friday.", "Friday, March 5th at 2 PM"],
    ["Yes, but at nine.", "Tuesday, March 2nd at 9 AM"],
    ["Yes, Wednesday.", "Wednesday, March 3rd at 2 PM"],
    ["No, my name is Pam Taylor", "for Pam Taylor"],
    ["No, the time is wrong", "Which would you like?"],
    ["No.", "What should I change?"],
    ["Make it noon", "Sorry, 12 PM is not available. On Tuesday"],
    ["Saturday", "nothing open on Saturday"],
    ["Mm-hm", "Sorry, I didn't catch that. That's Tuesday"],
    ["Can you repeat that?", "That's Tuesday"],
    ["Are you open on weekends?", "5 PM. Now, back to where we were. That's Tuesday, March 2nd"],
    ["Never mind", "Okay, I'll leave that."],
    ["Yes, let me talk to a person", "nobody I can put you through to"],
  ])('"%s" at the read-back books nothing', async (line, reply) => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell(...BOOKING, line)).toContain(reply);
    expect(call.runs("book")).toEqual([]);
  });

  test.each(["Yes", "Yes, that's it", "Sure, book it", "Yes, Tuesday is right", "1#"])('"%s" books', async (line) => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell(...BOOKING, line)).toContain("You're booked");
    expect(call.runs("book")).toEqual([{ name: "Sam Taylor", born: "1985-06-12", day: "2027-03-02", time: "14:00" }]);
  });

  test("a date of birth with no year does not move the appointment", async () => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell(BOOKING[0], "March third")).toBe("Sorry, I didn't catch that. And your date of birth?");
    expect(await call.tell("March third 1984")).toContain("Tuesday, March 2nd");
  });

  test("a time that another caller has just taken leads back to a fresh list", async () => {
    const clinic = await loadAgent("examples/clinic");
    const [first, second] = [await talkTo(clinic), await talkTo(clinic)];
    await first.tell(...BOOKING);
    await second.tell(...BOOKING, "yes");
    expect(await first.tell("yes")).toMatch(/just taken\. On Tuesday, March 2nd I have 9 AM, 10:30 AM,? and 3:30 PM/);
    expect(await first.tell("the last one", "yes")).toContain("booked for Tuesday, March 2nd at 3:30 PM");
  });

  test("a new errand that changes something replaces the one under way", async () => {
    const call = await talkTo("examples/clinic");
    expect(await call.tell("I'd like to book an appointment", "Actually I want to cancel my appointment")).toContain(
      "full name",
    );
    expect(await call.tell("Sam Taylor", "June 12 1985")).toContain("can't find an appointment");
  });
});

describe("the bank", () => {
  test.each([
    ["How much do I have in savings?", "Your savings balance is $4,800.50."],
    ["Please move twenty dollars to savings from checking", "That's $20 from checking to savings."],
    ["I have a bill that I need to pay", "Which company"],
    ["Somebody stole my credit card", "a new credit card"],
    ["Could you mail me some more checks?", "What address"],
    ["I'm locked out and need a new password", "What phone number"],
    ["I want to come in for a meeting on Thursday", "And at what time?"],
    ["How late is the branch open?", "8:30 AM to 5 PM"],
    ["What's the weather like in Paris?", "Sorry, I don't know that."],
    ["Purple monkey dishwasher", "Sorry, I didn't catch that."],
  ])('"%s"', async (line, reply) => {
    expect(await (await talkTo("examples/bank")).tell(line)).toContain(reply);
  });

  test("a second, equal transfer that the caller asks for is made", async () => {
    const call = await talkTo("examples/bank");
    const transfer = ["Transfer $5 from savings to checking", "yes"];
    expect(await call.tell(...transfer, ...transfer, "What's my checking balance?")).toContain("$1,260");
  });

  test("free text loses its preamble, and dictated digits become figures", async () => {
    const call = await talkTo("examples/bank");
    await call.tell(
      "I need to pay a bill",
      "Um, the company is City Water.",
      "It's 12 River Road, Salem, nine seven three oh one",
      "1205#",
    );
    await call.tell("no, sixty two dollars", "yes");
    expect(call.runs("pay_bill")).toEqual([
      { company: "City Water", address: "12 River Road, Salem 97301", amount: 62 },
    ]);
  });

  test.each([
    ["My credit card?", "Yes, that's done. Is there anything else"],
    ["And my debit card.", "I'll order a new debit card."],
    ["I need another credit card.", "I'll order a new credit card."],
    ["Wonderful, thanks so much.", "Goodbye."],
    ["I think that's going to be it.", "Goodbye."],
    ["Yes, thanks.", "How can I help you?"],
    ["What are your hours? Thanks.", "Our branches are open"],
    ["Purple monkey.", "Sorry, I didn't catch that. Is there anything else"],
  ])("after an errand, %j", async (line, reply) => {
    expect(await (await talkTo("examples/bank")).tell("I lost my credit card", "yes", line)).toContain(reply);
  });

  const BILL = "I need to pay a bill";
  const PAID = "That's $45 to City Gas, at 12 Oak Street, Salem, Oregon 97301.";
  const ADDRESS = "The address is 12 Oak Street, Salem, Oregon 97301";
  const TRANSFER = "I'd like to transfer money between my accounts";
  const MOVED = "That's $82 from savings to checking.";
  test.each([
    [[BILL, "I would like to pay a bill.", "City Gas", ADDRESS, "$45"], PAID],
    [[BILL, "Okay.", "City Gas", ADDRESS, "$45"], PAID],
    [[BILL, "Sure, just one second."], "Take your time."],
    [[BILL, "Hold on.", "City Gas", "12 Oak Street", "Okay.", "Salem, Oregon 97301", "$45"], PAID],
    [[BILL, "The company is City Gas and the amount is 45 dollars", ADDRESS], PAID],
    [[BILL, ADDRESS, "City Gas", "$45"], PAID],
    [[TRANSFER, "The source account is my savings account", "The destination account is checking", "$82"], MOVED],
    [[TRANSFER, "Savings.", "Checking.", "Eighty two."], MOVED],
    [[TRANSFER, "How much is in my savings account?"], "Your savings balance is"],
  ])("details out of turn, and words that are none: %j", async (lines, reply) => {
    expect(await (await talkTo("examples/bank")).tell(...lines)).toContain(reply);
  });

  test("a side question with its own slot returns to the errand", async () => {
    const call = await talkTo("examples/bank");
    const reply = await call.tell("I want to make a transfer", "I'd like to check my balance first", "checking");
    expect(reply).toBe(
      "Your checking balance is $1,250. Now, back to where we were. How much would you like to transfer?",
    );
  });
});

const COUNTING = {
  "tools.js":
    'export default { send: { description: "Sends.", run({ n }) { throw new Error("down"); }, parameters: { type: "object" } } };',
  "skills/send/SKILL.md": markdown(`name: send
description: Sends parcels.
examples: [I want to send some parcels]
steps:
  - { ask: "How many?", slot: n, type: number }
  - { ask: "Insured?", slot: insured, type: yes_no }
  - { say: Insurance is free., if: { insured: true } }
  - confirm: I'll send {{n}} parcels to the depot in the north. Shall I?
  - { run: send, with: { n: "{{n}}" } }
  - say: Sent.`),
};
const parcels = (lines = "") => folderWith({ ...COUNTING, "agent.md": markdown(`name: Parcels\n${lines}`) });

test("a step can depend on a slot, and a tool that fails is never reported as done", async () => {
  const call = await talkTo(parcels());
  expect(await call.tell("I want to send some parcels", "three", "yes")).toMatch(/^Insurance is free\. I'll send 3/);
  expect(await call.tell("yes")).toBe("Sorry, that didn't work. Is there anything else I can help you with?");
  expect(await call.tell("I want to send some parcels", "2#", "no")).toMatch(/^I'll send 2/);
});

test("after three misses a person is offered, and a yes to that is not consent to the errand", async () => {
  const call = await talkTo(parcels("fallback: +1 415 555 0199"));
  expect(await call.tell("I want to send some parcels", "three", "no", "purple", "orange", "green")).toContain(
    "put you through",
  );
  await call.tell("yes");
  expect(call.runs("send")).toEqual([]);
  expect(await call.ended).toBe("transferred");
});

describe("with a model", () => {
  const script = [
    { when: "carry on", say: "Right.", call: { name: "start_procedure", args: { name: "send" } }, afterMs: 0 },
    { say: "Shall I tell you more?", afterMs: 0 },
  ];

  test("the model answers what a procedure does not understand, and hands it back where it was", async () => {
    const call = await talkTo(parcels(), script);
    const reply = await call.tell("I want to send some parcels", "three", "no", "is the moon far away");
    expect(reply).toBe("Shall I tell you more?");
    expect(await call.tell("yes")).toBe("Shall I tell you more?");
    expect(await call.tell("yes, carry on")).toMatch(/^Right\. I'll send 3 parcels/);
    expect(call.runs("send")).toEqual([]);
    await call.tell("yes");
    expect(call.runs("send")).toEqual([{ n: 3 }]);
  });

  test("the model can start a procedure, and so can a clear request", async () => {
    for (const line of ["carry on", "I want to send some parcels"]) {
      expect(await (await talkTo(parcels(), script)).tell("is the moon far away", line)).toMatch(/How many\?$/);
    }
  });
});

test("a secret slot reaches its tool, and a procedure can take a message", async () => {
  const folder = folderWith({
    "agent.md": markdown("name: Door"),
    "tools.js":
      'export default { open: { description: "Opens.", parameters: { type: "object" }, run: ({ code }) => code === "7391" } };',
    "skills/open/SKILL.md": markdown(`name: open
description: Opens the door.
examples: [Please open the door]
steps:
  - { ask: "Say the four digits.", slot: code, type: digits, length: 4, secret: true }
  - { run: open, with: { code: "{{code}}" }, on: { true: { say: Opened., stop: true } } }
  - { run: take_message, with: { message: Wrong code at the door } }
  - say: I have told the porter.`),
  });
  const call = await talkTo(folder);
  expect(await call.tell("Please open the door", "seven three nine one")).toMatch(/^Opened/);
  expect(await call.tell("Please open the door", "7392#")).toMatch(/^I have told the porter/);
  expect(JSON.stringify(call.log.map((event) => ({ ...event, atMs: 0, callId: "" })))).not.toMatch(/739|seven/);
});

describe("by voice", () => {
  async function voiceCall(folder, tools) {
    const { procedures } = await loadAgent(folder);
    const readOnlyTools = Object.keys(tools).filter((name) => tools[name].readOnly);
    let call;
    const real = await speech.embedder({ job: (work) => call?.clock.job(work) ?? work });
    const thinker = await procedureThinker({ procedures, readOnlyTools, hasFallback: false, hasModel: false }, real);
    call = await answeredCall({ thinker, tools });
    call.tell = async (...lines) => {
      for (const line of lines) {
        await call.say(line);
        await call.untilQuiet();
      }
    };
    return call;
  }

  test("a yes that cuts into the details of a read-back is not consent", async () => {
    const call = await voiceCall(parcels(), { send: {} });
    await call.tell("I want to send some parcels", "three");
    await call.say("no");
    await call.untilAudible();
    await call.wait(800);
    await call.tell("yes go ahead");
    expect(call.toolRuns).toEqual([]);
    expect(call.heard()).toMatch(/in the north\. Shall I\?$/);
    await call.tell("yes go ahead");
    expect(call.toolRuns).toHaveLength(1);
  });

  test("FR-13: an errand cut off while its tool runs is done once, and its outcome is told", async () => {
    const call = await voiceCall(parcels(), { send: { afterMs: 1800 } });
    await call.tell("I want to send some parcels", "three", "no");
    await call.say("yes please");
    await call.until(() => call.toolRuns.length > 0);
    await call.tell("yes do it now");
    expect(call.toolRuns).toHaveLength(1);
    expect(historyOf(call.call.log).entries.at(-1).text).toContain("Sent.");
  });

  test("FR-06: a surname that overtakes the next question still joins the first name", async () => {
    const call = await voiceCall("examples/clinic", {
      find_appointment: { readOnly: true, run: () => ({ status: "none" }) },
    });
    await call.tell("I want to cancel my appointment");
    await call.say("Ada");
    await call.untilAudible();
    await call.wait(200);
    await call.tell("Lovelace", "June 12 1985");
    expect(call.toolRuns[0].args.name).toBe("Ada Lovelace");
  });
});
