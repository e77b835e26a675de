import { expect, onTestFinished, test } from "vitest";
import { realClock } from "#core";
import { followCall, serveApi } from "#runtime";
import { requestText } from "#simulator";
import { likenessOf } from "#thinker";
import { sameErrand, titleOf, topicOf } from "../../packages/learning/cards/errands.ts";
import { apiClient } from "../support/api-client.ts";
import { speech } from "../support/errand-call.ts";
import { CANCEL, COMPANY, DONE, HELLO, linesOf, openOffice, REFUSED } from "./office.ts";

const LAST_FOUR = "Can I have the last four digits of the card on file?";
const FORM = "We can't do that over the phone. Please fill out the form at example dot com slash leave. Goodbye.";

test("what a company asked for is asked of the owner before the next call, which then succeeds", async () => {
  const office = await openOffice();
  expect((await office.task(CANCEL)).status).toBe("waiting");
  expect((await office.call(CANCEL, [HELLO, LAST_FOUR])).report().status).toBe("needs_info");

  const held = await office.task({ goal: "Please end my membership" });
  expect(held).toMatchObject({ status: "needs_info", missing: ["last four digits of the card"], calls: [] });
  const { status, facts } = await office.desk.tasks.resume(held.id, { facts: { [held.missing[0]]: "4417" } });
  expect(status).toBe("waiting");
  const second = await office.call({ ...CANCEL, facts }, [HELLO, LAST_FOUR, DONE]);
  expect(second.replies[1]).toContain("4 4 1 7");
  expect([second.report().status, second.asks]).toEqual(["done", []]);

  expect((await office.task({ ...CANCEL, facts: { cardLastFour: "4417" } })).status).toBe("waiting");
  expect((await office.task({ ...CANCEL, secrets: { card_number: "4111111111111111" } })).status).toBe("needs_info");
  expect((await office.task({ ...CANCEL, anyway: true })).status).toBe("waiting");
  expect((await office.task({ ...CANCEL, to: "+14155550143" })).status).toBe("waiting");
  expect(await office.task({ goal: "Book an appointment" })).toMatchObject({
    status: "waiting",
    briefing: { cardId: null, notes: ["For other errands they have asked for: last four digits of the card"] },
  });
  const notBefore = "2099-01-01T00:00:00.000Z";
  const later = await office.task({ ...CANCEL, notBefore });
  expect((await office.desk.tasks.resume(later.id, { facts })).nextCallAt).toBe(notBefore);
});

test("facts that are typed before a call are kept when another is left blank", async () => {
  const office = await openOffice();
  const facts = { zip: "02139", "account number": "44718203" };
  await office.call({ ...CANCEL, facts }, [HELLO, "What is your zip code?", "What is the account number?", LAST_FOUR]);
  const { id, missing } = await office.task(CANCEL);
  expect(missing).toHaveLength(3);
  const answers = ["1111", "", "3333"];
  const task = await followCall({ ...office, clock: realClock(), during: (work) => work }, id, {
    ask: async () => answers.shift(),
  });
  expect(task).toMatchObject({ status: "needs_info", missing: [missing[1]], calls: [] });
  expect(task.facts).toEqual({ [missing[0]]: "1111", [missing[2]]: "3333" });
});

test.each([
  ["Lower my internet bill", "Lower internet bill"],
  ["Find out how much a boiler costs", "Price of boiler"],
  ["Ask whether they have parking", "Ask about parking"],
  ["Get a refund for my flight", "Refund for flight"],
  ["Remind them of the appointment", "Tell them about appointment"],
])("the card for %j is called %j, which names the same errand", (goal, title) => {
  expect([titleOf(topicOf(goal), () => true), topicOf(title)]).toEqual([title, topicOf(goal)]);
});

test("a form replaces a call, its link waits for approval, and a later success overrides it", async () => {
  const office = await openOffice();
  const first = await office.call(CANCEL, [HELLO, FORM]);
  const held = await office.task(CANCEL);
  expect(held).toMatchObject({ status: "use_form", calls: [], briefing: { waiting: 1 } });
  await office.learning.learn();
  expect(JSON.stringify(held) + office.everything()).not.toContain("example");

  const api = await serveApi(
    { ...office, agents: [office.agent] },
    { port: 0, dataDir: office.database.dataDir, env: {} },
  );
  onTestFinished(api.close);
  const send = apiClient(api.url, api.token);
  const [{ id, cardId, ...link }] = (await send("GET /approvals")).body;
  expect(link).toMatchObject({ text: "example.com/leave", company: COMPANY, evidence: [{ callId: first.id }] });
  expect((await send(`POST /cards/${cardId}/corrections`, { approve: ["links-0"] })).status).toBe(400);
  expect((await send(`POST /cards/${cardId}/corrections`, { approve: [id] })).status).toBe(200);
  expect((await send("POST /briefings", { to: COMPANY, ...CANCEL })).body.form).toContain("example.com/leave");
  expect((await send("POST /tasks", { to: COMPANY, ...CANCEL })).body.summary).toContain("example.com/leave");
  expect((await office.desk.tasks.resume(held.id)).status).toBe("waiting");

  const second = await office.call(CANCEL, [HELLO, DONE]);
  expect((await office.task(CANCEL)).status).toBe("waiting");
  const card = await office.card();
  expect(office.read(card.file)).toMatch(new RegExp(`No longer so: Use their form.*Done without it.*${second.id}`));
  expect((await send(`GET /cards?company=${COMPANY}`)).body).toEqual([JSON.parse(JSON.stringify(card))]);
  expect((await send(`GET /cards/${cardId}/calls?limit=1&after=${second.id}`)).body).toMatchObject([
    { callId: first.id },
  ]);
  expect((await send(`GET /calls/${second.id}/debrief`)).body).toMatchObject({ outcome: "done", cardId });
  expect((await send("GET /summaries")).body.map(({ title }) => title)).toEqual([COMPANY, "Cancel"]);
  expect((await send("GET /cards/none")).status).toBe(404);
});

test.each([
  [
    "an advertisement on hold",
    ["All of our agents are busy. You need to use the form on our website to win.", HELLO, REFUSED],
  ],
  ["another way that is open too", [HELLO, "You can also use the form online.", REFUSED]],
  ["a form of identification", [HELLO, "You need to have a form of identification.", REFUSED]],
  ["a form that is not needed", [HELLO, "You don't need to fill out a form.", REFUSED]],
])("%s does not replace a call", async (_, script) => {
  const office = await openOffice();
  await office.call(CANCEL, script);
  expect(await office.task(CANCEL)).toMatchObject({ status: "waiting", briefing: { cardId: expect.any(String) } });
});

test("100 calls with 90 successes report 90%", async () => {
  const office = await openOffice();
  const [good, bad] = [await office.call(CANCEL, [HELLO, DONE]), await office.call(CANCEL, [HELLO, REFUSED])];
  for (let index = 2; index < 100; index++) await office.keep(index < 11 ? bad.log : good.log);
  const card = await office.card();
  expect(card.statistics).toMatchObject({ calls: 100, succeeded: 90, successRate: 0.9, outcomes: { failed: 10 } });
  for (const file of office.paths()) expect(office.read(file)).toContain("90 of 100 calls succeeded (90%)");
  expect(office.paths()).toHaveLength(3);
  expect((await office.task(CANCEL)).briefing.notes[0]).toContain("(90%)");
});

test("a discount seen for a veteran and a doctor and refused to a teacher is not promised to a nurse", async () => {
  const office = await openOffice();
  const taskOf = (occupation) => ({ goal: "Ask for a discount", facts: { occupation } });
  const callAs = (occupation, answer, options?) =>
    office.call(taskOf(occupation), [HELLO, "What is your occupation?", answer], options);
  await callAs("veteran", "Veterans get a discount, so it is $60 a month. That has been applied.");
  await callAs("doctor", "Good news, you qualify for the discount. That has been applied.");
  await callAs("teacher", "I'm sorry, we don't have a discount for teachers. It is $90 a month. Goodbye.");
  const card = await office.card();
  expect(linesOf(card, "offers")).toEqual([
    "Discount for: veteran",
    "Discount for: doctor",
    "No discount for: teacher",
  ]);
  expect(card.prices).toEqual({ count: 1, lowest: 90, usual: 90, highest: 90 });

  const told = async (task) => (await office.task(task)).briefing.notes.find((note) => note.includes("discount"));
  const seen = "A discount was given to: veteran and doctor. A discount was refused to: teacher.";
  const unknown = `${seen} It is not known whether this customer (nurse) gets it. Ask, and promise nothing.`;
  expect(await told(taskOf("nurse"))).toBe(unknown);
  expect(await told({ goal: "I'm a nurse and my father is a veteran. Get me a discount" })).toBe(unknown);
  expect(await told(taskOf("Doctor"))).toContain("(doctor) is like those who were given it");
  expect(await told(taskOf("teacher"))).toContain("Do not count on it");
  const withModel = await callAs("nurse", "No, the discount is only for veterans and teachers.", {
    script: [{ say: "I am a nurse." }],
  });
  expect(requestText(withModel.requests[0])).toContain(unknown);

  const { lines, file } = await office.card();
  expect(linesOf({ lines }, "offers", "outdated")).toEqual(["No discount for: teacher"]);
  expect(linesOf({ lines }, "offers")).toContain("No discount for: nurse");
  expect(office.read(file)).toMatch(/- Discount for: teacher\n.*\n {2}> Contradicted in 1 call.*don't have a discount/);
});

test("a quoted price is placed among those seen", async () => {
  const office = await openOffice();
  const task = { goal: "Lower my bill", limits: { price: { max: 100 } } };
  const offering = (price) => [HELLO, `You pay $120 now. I can offer $${price} a month. Would you like that?`];
  for (const price of [80, 70, 75, 99, 72])
    await office.call(task, [...offering(price), `It's $${price} a month.`, DONE]);
  expect((await office.card()).prices).toEqual({ count: 5, lowest: 70, usual: 75, highest: 99 });
  expect((await office.task(task)).briefing.notes).toContain("The usual price is $75. 5 prices seen, from $70 to $99.");

  const withModel = await office.call(task, offering(95), { script: [{ say: "Let me think." }] });
  expect(requestText(withModel.requests.at(-1))).toContain(
    "They quote $95. Of 5 prices in earlier calls, 4 were lower, 0 the same and 1 higher",
  );
  const [dear, cheap] = [await office.call(task, offering(95)), await office.call(task, offering(71))];
  expect([dear.report().notes.accepted, cheap.report().notes.accepted]).toEqual([undefined, { price: 71 }]);
});

test("a menu path is handed to the next call, and the course of a call is tied to its words", async () => {
  const office = await openOffice();
  const menu = "Thank you for calling Contoso. For new orders, press 1. To cancel a subscription, press 2.";
  const first = await office.call(CANCEL, [menu, "All of our agents are busy. Please hold.", HELLO, DONE]);
  const second = await office.call(CANCEL, [menu]);
  expect(second.log[0].errand.route.steps).toMatchObject([{ keys: "2" }]);
  expect(await office.card()).toMatchObject({ name: "Contoso", route: { steps: [{ keys: "2" }] } });
  const { observations } = await office.learning.debrief(first.id);
  expect(observations).toMatchObject([
    { section: "name" },
    {
      text: expect.stringContaining("Pressed 2"),
      quote: expect.stringContaining("press 2"),
      atMs: first.events("choice")[0].atMs,
    },
    { text: expect.stringMatching(/^On hold for [1-9]\d* s$/), quote: "Please hold." },
  ]);
});

/** Each row is one errand. The labels are a model's. */
const ERRANDS = [
  [
    "Lower my internet bill; accept $80 or less",
    "Negotiate a better price for my broadband",
    "Get my internet plan down to $60",
  ],
  ["Lower my television bill", "I want to pay less for TV"],
  [
    "Cancel my internet",
    "Please terminate the broadband service",
    "Call them and close my internet account because I am moving",
  ],
  ["Cancel my appointment on Friday", "Call off tomorrow's appointment"],
  ["Cancel my flight to Denver", "Cancel the flight on March 3"],
  ["Cancel my hotel booking", "I need to cancel the hotel reservation"],
  ["Reschedule my appointment to Monday", "Move Dana's appointment to next week"],
  ["Book a table for four on Friday", "Reserve a table for two tomorrow at 7", "Make a reservation for a table"],
  ["Book a haircut", "Schedule a haircut for my son"],
  ["Get a refund for the broken kettle", "Ask for my money back on the kettle"],
  ["Dispute the late fee", "Get the late fee waived"],
  ["Change my address to 12 Elm Street", "Update my mailing address"],
  ["Change my phone number", "Update the telephone number on my account"],
  ["Ask what their opening hours are", "Find out the opening hours", "What are your hours?"],
  ["Ask whether they have parking", "Find out if there is parking"],
  ["Ask what the cancellation policy is"],
  ["Where is my order?", "Check the status of order 4417", "Track my order"],
  ["Ask how much an oil change costs", "Get a quote for an oil change"],
  ["Pay my bill", "Make a payment of $50 on my account"],
  ["Replace my lost card", "I lost my card. Get a replacement"],
  ["Report a power outage", "Report that the power is out"],
  ["Refill my prescription", "Renew the prescription for Dana"],
];

test("goals share a card if they are for the same errand, and only then", async () => {
  const likeness = likenessOf(() => speech.embedder(realClock()));
  const known = ERRANDS.map(([first]) => ({ first, topic: topicOf(first) }));
  const wrong = [];
  for (const [first, ...others] of ERRANDS) {
    const rest = known.filter((each) => each.first !== first);
    for (const goal of [first, ...others]) {
      const [own, stranger] = [
        await sameErrand(topicOf(goal), known, likeness),
        await sameErrand(topicOf(goal), rest, likeness),
      ];
      if (own?.first !== first) wrong.push(`"${goal}" is apart from "${first}"`);
      if (stranger) wrong.push(`"${goal}" is taken for "${stranger.first}"`);
    }
  }
  expect(wrong).toEqual([]);
});
