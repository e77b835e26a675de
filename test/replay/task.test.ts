import { expect, test } from "vitest";
import { loadAgent } from "#runtime";
import { judgeTask, taskSchema } from "../../packages/runtime/replay/task.ts";

const agent = await loadAgent("examples/bank");
const tools = new Map(agent.tools.map((tool) => [tool.name, tool]));

function verdict(task, calls, said = "") {
  const toolCalls = calls.map(([name, args, status = "ok"]) => ({
    name,
    args,
    readOnly: tools.get(name).readOnly ?? false,
    result: { status },
  }));
  const lines = [
    { who: "caller", text: "Hello" },
    { who: "agent", text: said },
  ];
  return judgeTask(taskSchema.parse(task), { toolCalls, lines }, { agent, tools, today: "2027-03-01" });
}

const MOVE = { type: "Transfer money", "sum moved": 79, source: "savings", destination: "checking" };
const move = (amount, from = "savings", to = "checking") => ["transfer_money", { amount, from, to }];
const VISIT = { errand: "schedule an appointment", day: "Friday", time: "3:45 PM" };
const visit = (day, time) => ["schedule_appointment", { day, time }];
const CHECKS = { intent: "orderChecks", "home address": "017 Elm Street, Salem, Oregon, 97301" };
const checks = (address) => ["order_checks", { address }];
const BILL = { tool: "pay_bill", "company name": "Acme", "company address": "1 Elm St.", cost: "$1,200.50" };
const bill = (company, address, amount = 1200.5) => ["pay_bill", { company, address, amount }];
const RESET = { skill: "reset-password", phone: "(415) 555-0123", amount: null, note: "" };

test.each([
  [MOVE, move(79)],
  [VISIT, visit("2027-03-05", "15:45")],
  [CHECKS, checks("017 elm street Salem Oregon 97301")],
  [BILL, bill("ACME", "1 Elm Street")],
  [RESET, ["reset_password", { phone: "4155550123" }]],
  ["replace card", ["replace_card", { card: "debit" }]],
])("%j is completed by %j", (task, call) => {
  expect(verdict(task, [["check_balance", { account: "savings" }], call])).toMatchObject({
    problems: [],
    unchecked: [],
  });
});

test.each([
  [MOVE, [move(97)], "amount was 97, not 79"],
  [MOVE, [move(79, "checking", "savings")], 'from was "checking", not "savings"'],
  [MOVE, [], "transfer_money never ran"],
  [MOVE, [[...move(79), "failed"]], "transfer_money never ran"],
  [MOVE, [move(97), move(79)], "was not asked for"],
  [MOVE, [move(79), ["replace_card", { card: "debit" }]], 'replace_card {"card":"debit"} was not asked for'],
  [MOVE, [["transfer_money", { amount: 79, from: "savings" }]], "to was left out"],
  [VISIT, [visit("2027-03-04", "15:45")], 'day was "2027-03-04"'],
  [VISIT, [visit("2027-03-12", "15:45")], 'day was "2027-03-12"'],
  [VISIT, [visit("2027-03-05", "03:45")], 'time was "03:45"'],
  [CHECKS, [checks("17 Elm Street, Salem, Oregon 97301")], "address was"],
  [CHECKS, [checks("017 Elm Street")], "address was"],
  [BILL, [bill("1 Elm St.", "Acme")], 'address was "Acme"'],
  [BILL, [bill("Acme", "1 Elm St.", 1200)], "amount was 1200"],
  [RESET, [["reset_password", { phone: "4155550124" }]], "phone was"],
  ["open a safe", [], 'no one tool or skill is named like "open a safe"'],
])("%j is not completed by %j", (task, calls, problem) => {
  expect(verdict(task, calls).problems.join("; ")).toContain(problem);
});

test("a detail that the tool has no argument for is named, and does not excuse a wrong one", () => {
  const task = { errand: "check balance", "account total": 122, "account kind": "savings" };
  const of = (account) => verdict(task, [["check_balance", { account }]]);
  expect(of("savings")).toMatchObject({ problems: [], unchecked: ["account total"] });
  expect(of("checking").problems).toHaveLength(1);
});

test("the details of an errand with no tool must be said", () => {
  const task = { errand: "get branch hours", hours: "8:30 am to 5:00 pm" };
  expect(verdict(task, [], "We are open from 8:30 AM to 5 PM.").problems).toEqual([]);
  expect(verdict(task, [], "We are open from 9:30 AM to 5 PM.").problems).toHaveLength(1);
  expect(verdict("branch hours", [], "Anything.").problems).toHaveLength(1);
});
