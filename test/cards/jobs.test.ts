import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { addLesson, emptyTally } from "../../packages/learning/cards/tally.ts";
import { Learning } from "../../packages/runtime/learning/learning.ts";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { SET_UPS } from "../support/databases.ts";
import { speech } from "../support/errand-call.ts";
import { CANCEL, DONE, HELLO, openOffice } from "./office.ts";

const PATIENCE = { timeout: 60_000 };

describe.each(SET_UPS)("on %s", (setUp) => {
  test("servers that run side by side read each call once, with no command", async () => {
    const model = await startChatStandIn(() => ({ deltas: ['{"lessons": []}'] }));
    onTestFinished(model.close);
    const env = { OPENAI_BASE_URL: model.url, SEALINE_MODEL: "stand-in" };
    const office = await openOffice({ setUp, env });
    const servers = [office, await openOffice({ beside: office, env }), await openOffice({ beside: office, env })];
    const { log } = await office.call(CANCEL, [HELLO, DONE]);
    for (let index = 1; index < 12; index++) await office.keep(log);
    for (const { learning } of servers) learning.start();
    const open = office.store.db.selectFrom("debriefs").select("call_id").where("stage", "!=", "done");
    await vi.waitFor(async () => expect(await open.execute()).toEqual([]), PATIENCE);
    for (const server of servers)
      await vi.waitFor(() => expect(server.everything()).toContain("12 of 12 calls"), PATIENCE);
    expect(await office.cards()).toMatchObject([{ statistics: { calls: 12 } }]);
    expect(model.requests).toHaveLength(12);
    expect(servers.flatMap(({ problems }) => problems)).toEqual([]);
  });

  test("whichever statement a server dies at, the call is counted once", async () => {
    const office = await openOffice({ setUp });
    const { log } = await office.call(CANCEL, [HELLO, DONE]);
    await office.learning.learn();
    for (let life = 0, isDead = true; isDead; life++) {
      await office.keep(log);
      let left = life;
      const transformQuery = ({ node }) => {
        if (left-- <= 0) throw new Error("The server is dead.");
        return node;
      };
      const db = office.store.db.withPlugin({ transformQuery, transformResult: async ({ result }) => result });
      const store = { db, log: (id) => office.store.log(id) };
      const dying = new Learning({
        agents: [office.agent],
        store,
        env: {},
        embedder: () => speech.embedder(),
        onProblem() {},
      });
      await dying.learn().catch(() => {});
      isDead = left < 0;
      expect(await office.cards()).toMatchObject([{ statistics: { calls: life + 2 } }]);
    }
    expect((await office.card()).statistics.calls).toBeGreaterThan(20);
  });
});

test("a tally is the same in whatever order its calls are read, and counts every price", () => {
  const lessonOf = ({ status, value, ask }, index) => ({
    callId: `c${index}`,
    startedAt: new Date(index * 1000).toISOString(),
    claims: [{ section: "asks", text: ask, atMs: 1, quote: "" }],
    call: {
      topic: { kind: "pay" },
      title: "Pay",
      status,
      durationMs: 9,
      holdMs: 1,
      price: { value, atMs: 2, quote: "" },
    },
  });
  const tallyOf = (lessons) => {
    const tally = emptyTally();
    for (const lesson of lessons) addLesson(tally, lesson);
    return tally;
  };
  const call = fc.record({
    status: fc.constantFrom("done", "failed"),
    value: fc.nat(30),
    ask: fc.constantFrom("zip", "name"),
  });
  const inOrders = fc.array(call, { maxLength: 40 }).chain((calls) => {
    const lessons = calls.map(lessonOf);
    return fc.tuple(fc.constant(lessons), fc.shuffledSubarray(lessons, { minLength: lessons.length }));
  });
  fc.assert(
    fc.property(inOrders, ([a, b]) => void expect(tallyOf(a)).toEqual(tallyOf(b))),
    { seed: 1, numRuns: 40 },
  );

  const many = tallyOf(
    Array.from({ length: 1000 }, (_, index) =>
      lessonOf({ status: "done", value: 50 + index / 7, ask: `id ${index}` }, index),
    ),
  );
  expect(Object.values(many.prices).reduce((sum, count) => sum + count)).toBe(1000);
  expect(JSON.stringify(many).length).toBeLessThan(12_000);
});
