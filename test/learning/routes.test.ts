import { expect, test } from "vitest";
import { routeSchema } from "#core";
import { describeRoute } from "#learning";
import { seeded } from "#simulator";
import { callTree } from "../support/phone-tree.ts";

const GREETING = "Thank you for calling Northwind Cable. This call may be recorded.";
const MAIN = "For television, press one. For internet, press two. For mobile phones, press three.";
const BACK = "To return to the main menu, press star.";
const HELLO = "Hello, this is Sam, how can I help you?";
const ACME = {
  start: { menu: `${GREETING} ${MAIN}`, keys: { 1: "tv", 2: "internet", 3: "tv" } },
  main: { menu: MAIN, keys: { 1: "tv", 2: "internet", 3: "tv" } },
  tv: {
    menu: `For channel lists, press one. For movie rentals, press two. ${BACK}`,
    keys: { "*": "main", 1: "wrong", 2: "wrong" },
  },
  internet: {
    menu: `For technical support, press one. To report an outage, press two. For your bill, press three. ${BACK}`,
    keys: { 1: "wrong", 2: "wrong", 3: "billing", "*": "main" },
  },
  billing: {
    menu: `To make a payment, press one. To lower your bill, press two. For paper statements, press three. ${BACK}`,
    keys: { 1: "wrong", 2: "desk", 3: "wrong", "*": "main" },
  },
  desk: { lines: [HELLO, "That has been changed. Anything else?"] },
  wrong: { lines: [HELLO, "I can't help with that, you have the wrong department."] },
};
const changed = (changes) =>
  Object.fromEntries(
    Object.entries({ ...ACME, ...changes }).map(([name, scene]) => [name, { ...ACME[name], ...scene }]),
  );
const withMain = (menu, keys, greeting = GREETING) => ({
  start: { menu: `${greeting} ${menu}`, keys },
  main: { menu, keys },
});
const cuesOf = (call) => call.events("choice").map(({ followed }) => followed?.cue);
const entry = (menu, keys) => ({ billing: { keys: { 2: "entry" } }, entry: { menu, keys: { [keys]: "desk" } } });

const first = await callTree(ACME);
const { route } = first;

test("the second call presses each key as its prompt is recognised, asks no thinker, and takes under half the time", async () => {
  expect(describeRoute(route)).toBe(
    "In the menus, press 2 (internet), then press 3 (your bill), then press 2 (lower your bill).",
  );
  expect(routeSchema.parse(JSON.parse(JSON.stringify(route)))).toEqual(route);
  const second = await callTree(ACME, { route });
  expect([second.keys, second.status]).toEqual([["2", "3", "2"], "done"]);
  expect(cuesOf(second)).toEqual(["greeting", "opening", "option"]);
  expect(second.events("round_start")[0].atMs).toBeGreaterThan(second.menuMs);
  expect(second.menuMs).toBeLessThan(first.menuMs / 2);
  expect(second.route).toEqual(route);
});

test("wrong turns and go-backs are left out, and the greeting is kept", async () => {
  const tree = changed(
    withMain("For internet bill news, press one. For internet, press two.", { 1: "tv", 2: "internet" }),
  );
  const call = await callTree(tree);
  expect(call.keys).toEqual(["1", "*", "2", "3", "2"]);
  expect(call.route.steps.map(({ keys }) => keys)).toEqual(["2", "3", "2"]);
  expect(call.route.steps[0].prompt).toBe(tree.start.menu);
});

const MOVED = "For television, press one. For mobile phones, press two. For internet, press three.";

test("a key that has moved behind the same first words is found out at the next prompt, and put right in that call", async () => {
  const tree = changed(withMain(MOVED, { 1: "tv", 2: "tv", 3: "internet" }));
  const call = await callTree(tree, { route });
  expect([call.keys, call.status]).toEqual([["2", "*", "3", "3", "2"], "done"]);
  const next = await callTree(tree, { route: call.route });
  expect([next.keys, cuesOf(next)]).toEqual([
    ["3", "3", "2"],
    ["greeting", "opening", "option"],
  ]);
});

test("when a moved key leads straight to the wrong people, the next call listens, and the one after is quick again", async () => {
  const tree = changed(withMain(MOVED, { 1: "tv", 2: "wrong", 3: "internet" }));
  const lost = await callTree(tree, { route });
  expect(lost).toMatchObject({ status: "failed", route: { steps: route.steps, doubted: true } });
  const careful = await callTree(tree, { route: lost.route });
  expect([careful.keys, careful.status]).toEqual([["3", "3", "2"], "done"]);
  expect(cuesOf(await callTree(tree, { route: careful.route }))).toEqual(["greeting", "opening", "option"]);
});

test("a moved key that leads to a branch with like menus bars no option, and the next call is right", async () => {
  const twin = { menu: ACME.internet.menu, keys: { 3: "twinBilling" } };
  const twinBilling = {
    menu: "For charges on your bill, press one. For autopay, press two.",
    keys: { 1: "wrong", 2: "wrong" },
  };
  const tree = { ...changed(withMain(MOVED, { 1: "tv", 2: "twin", 3: "internet" })), twin, twinBilling };
  const lost = await callTree(tree, { route });
  expect(lost).toMatchObject({ status: "failed", route: { steps: route.steps, doubted: true } });
  expect((await callTree(tree, { route: lost.route })).status).toBe("done");
});

test.each([
  ["To make a payment, press one. For paper statements, press two. To lower your bill, press three.", "3"],
  ["Press one to lower your bill. Press two to make a payment. Press three for paper statements.", "1"],
])("the last key, which no prompt would check, follows its option in %j", async (menu, key) => {
  const call = await callTree(changed({ billing: { menu, keys: { 2: "wrong", [key]: "desk" } } }), { route });
  expect([call.keys, call.route.steps.at(-1).keys]).toEqual([["2", "3", key], key]);
});

test("a key that recognition guesses before it has been said is not pressed", async () => {
  const menu = "To make a payment, press one. For paper statements, press two. To lower your bill, press two";
  const call = await callTree({ billing: { menu: `${menu} for all that we know.` } }, { route });
  expect(cuesOf(call)).not.toContain("option");
});

test("a last key that was heard this week is taken on trust, and listened for again after one wrong desk", async () => {
  const quick = await callTree(ACME, { route, daysLater: 4 });
  expect([cuesOf(quick).at(-1), quick.route.doubted]).toEqual(["opening", undefined]);
  expect(cuesOf(await callTree(ACME, { route: quick.route, daysLater: 4 })).at(-1)).toBe("option");
  const menu = "To make a payment, press one. For paper statements, press two. To lower your bill, press three.";
  const tree = changed({ billing: { menu, keys: { 2: "wrong", 3: "desk" } } });
  const lost = await callTree(tree, { route, daysLater: 1 });
  const next = await callTree(tree, { route: lost.route, daysLater: 1 });
  expect([lost.status, next.status]).toEqual(["failed", "done"]);
});

test("a new step is left to the navigator, and the route carries on after it", async () => {
  const menu = "Welcome. If you are a new customer, press one. If you are an existing customer, press two.";
  const call = await callTree(changed({ start: { menu, keys: { 2: "main" } } }), { route });
  expect(cuesOf(call)).toEqual([undefined, "opening", "opening", "option"]);
  expect(call.route.steps).toHaveLength(4);
});

test.each([
  ["during its greeting", { start: { intro: GREETING, menu: MAIN } }, ["opening", "opening", "option"]],
  [
    "until its prompts end",
    { start: { interruptible: false }, internet: { interruptible: false }, billing: { interruptible: false } },
    ["end", "end", "end"],
  ],
])("a menu that ignores keys %s is answered again, and then no longer too early", async (_, changes, cues) => {
  const call = await callTree(changed(changes), { route });
  expect(call.visited).toEqual(["start", "internet", "billing", "desk"]);
  const next = await callTree(changed(changes), { route: call.route });
  expect([next.status, cuesOf(next)]).toEqual(["done", cues]);
  expect(next.menuMs).toBeLessThan(first.menuMs);
});

test("a thank-you for a key is not taken for the rest of the prompt", async () => {
  const call = await callTree(changed({ internet: { intro: "Thank you. ... ... ... ... ... ..." } }), { route });
  expect(call.keys).toEqual(["2", "3", "2"]);
});

test("a route does not say a secret's placeholder, though a menu offers it as an option", async () => {
  const menu = "You can say SECRET1, or internet bill.";
  const steps = [{ prompt: menu, option: "secret1", words: "SECRET1", callId: "c0", atMs: 0 }];
  const call = await callTree({ only: { menu } }, { route: { steps, deadEnds: [] } });
  expect(call.events("choice").filter(({ followed }) => followed)).toEqual([]);
});

test("a menu that listens is told its words over the prompt", async () => {
  const tree = changed({
    start: { menu: `${GREETING} You can say television, internet, or mobile phones.`, words: { internet: "internet" } },
    internet: {
      menu: "Okay, internet. You can say technical support, your bill, outages, or moving house.",
      words: { bill: "desk" },
    },
  });
  const heardOut = await callTree(tree);
  const call = await callTree(tree, { route: heardOut.route });
  expect([call.status, cuesOf(call)]).toEqual(["done", ["greeting", "option"]]);
  expect(call.heard()).toMatch(/^internet\. your bill\. Hello, I'm an AI/);
  expect(call.menuMs).toBeLessThan(0.7 * heardOut.menuMs);
});

test.each([
  [
    "Please enter your account number, followed by the pound key.",
    "44718203#",
    "55501234#",
    { fact: "account number", keys: "#" },
  ],
  ["Please enter the last four digits of your account number.", "8203", "1234", { fact: "account number", last: 4 }],
  ["Please enter your PIN.", "7391", "2468", { fact: "pin" }],
])("at %j a route names the fact, and keys in the next customer's", async (menu, keys, next, step) => {
  const learned = (await callTree(changed(entry(menu, keys)))).route;
  expect(learned.steps.at(-1)).toMatchObject(step);
  expect(JSON.stringify(learned.steps.map(({ atMs, ...rest }) => rest))).not.toMatch(/\d{3}|SECRET/);
  const errand = { facts: { accountNumber: "55501234" }, secrets: { PIN: "2468" } };
  const call = await callTree(changed(entry(menu, next)), { route: learned, errand });
  expect([call.keys.at(-1), call.status]).toEqual([next, "done"]);
  expect(cuesOf(call).at(-1)).toBeDefined();
  expect(JSON.stringify(call.events("choice"))).not.toContain("2468");
});

test.each([
  "Please enter your extension.",
  "Do not enter your PIN.",
  "We will never ask you to enter your PIN.",
  "Please enter the last four digits of your PIN.",
])("a route does not key a secret at %j, even if it was written to", async (menu) => {
  const step = (prompt) => ({ prompt, fact: "pin", callId: "c0", atMs: 0 });
  const steps = [step("Please enter your PIN."), step(menu)];
  const call = await callTree(
    { only: { menu: `For English, press nine. ${menu}` } },
    { route: { steps, deadEnds: [] } },
  );
  expect(call.keys.join()).not.toContain("7391");
});

test("a route never takes an option that commits the owner, and takes no key on trust beside one", async () => {
  const menu = `${GREETING} To accept our new price, press one. For internet, press two.`;
  const tree = changed({ start: { menu } });
  const learned = (await callTree(tree)).route;
  expect(cuesOf(await callTree(tree, { route: learned }))[0]).toBe("option");
  const steps = [{ ...learned.steps[0], option: "accept our new price", keys: "1" }];
  expect((await callTree(tree, { route: { steps, deadEnds: [] } })).keys[0]).toBe("2");
});

test("what a menu says about one customer stays out of the route", async () => {
  const menu = `Hello Dana. Your balance is $84. You entered 44718203. I found your home on Elm Street. ${MAIN}`;
  const call = await callTree(changed({ start: { menu } }));
  expect(call.route.steps[0].prompt).toBe(MAIN);
});

test("after the wrong desk, the choice that had the closest rival is given up, and like menus are told apart", async () => {
  const { billing } = ACME;
  const tree = changed({
    ...withMain("For home internet, press one. For business internet, press two.", { 1: "homes", 2: "billing" }),
    homes: { ...billing, keys: { 2: "wrong" } },
  });
  const lost = await callTree(tree);
  expect(describeRoute(lost.route)).toBe("It is no use to choose home internet, then lower your bill.");
  const call = await callTree(tree, { route: lost.route });
  expect([call.keys, call.status, call.route.steps.length]).toEqual([["2", "2"], "done", 2]);
});

test("a prompt that is put between the greeting and the menu becomes the route's first step", async () => {
  const menu = `${GREETING} If you are a new customer, press four. If you are an existing customer, press five.`;
  const tree = changed({ start: { menu, keys: { 5: "main" } } });
  const next = await callTree(tree, { route: (await callTree(tree, { route })).route });
  expect([next.keys, cuesOf(next)[0]]).toEqual([["5", "2", "3", "2"], "greeting"]);
});

test("what a menu said on the way is not taken for the errand's result", async () => {
  const call = await callTree(
    changed({ billing: { menu: `Our office has moved. ${ACME.billing.menu}`, keys: { 2: "wrong" } } }),
  );
  expect(call.status).toBe("failed");
});

test("a person who answers in the menu's place gets no key, and a closed line leaves the route as it was", async () => {
  const person = await callTree({ desk: { lines: [`Thank you for calling Northwind. ${HELLO}`] } }, { route });
  expect([person.keys, person.route]).toEqual([[], undefined]);
  const closed = await callTree({ shut: { lines: [`${GREETING} We are closed. Please call back later.`] } }, { route });
  expect(closed.route.steps).toEqual(route.steps);
});

test.each([1, 2, 3, 4])("with a word in six misheard (seed %i), the route presses no wrong key", async (seed) => {
  const random = seeded(seed);
  const mishear = (word) => (random() > 1 / 6 ? word : word.replace("two", "too").replace(/(?<=\w{5})[aeiou]/, "y"));
  const call = await callTree(ACME, { route, mishear });
  expect(call.keys).toEqual(["2", "3", "2"]);
  expect(call.menuMs).toBeLessThan(0.75 * first.menuMs);
});
