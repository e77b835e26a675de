import { once } from "node:events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { VirtualClock } from "#core";
import { inOrder } from "../../packages/telephony/telnyx/in-order.ts";
import { desk, FALLBACK, soon } from "./desk.ts";
import { telnyxStandIn } from "./telnyx-stand-in.ts";

function ordered(numbers) {
  const delivered = [];
  const take = inOrder((number) => delivered.push(number));
  for (const number of numbers) take(number, number);
  return delivered;
}

test.each([
  ["in order, at once", [1, 2], [1, 2]],
  ["three places late", [2, 3, 4, 1], [1, 2, 3, 4]],
  ["twice", [1, 1, 3, 3, 2], [1, 2, 3]],
  ["too late", [1, 3, 4, 5, 6, 2, 7], [1, 3, 4, 5, 6, 7]],
])("frames that come %s", (_, numbers, delivered) => {
  expect(ordered(numbers)).toEqual(delivered);
});

test("frames never go backwards, whatever their order", () => {
  const property = fc.property(fc.array(fc.integer({ min: -2, max: 30 }), { maxLength: 60 }), (numbers) =>
    ordered(numbers).every((number, index, all) => index === 0 || number > all[index - 1]),
  );
  fc.assert(property, { seed: 1 });
});

test("a webhook that comes again, to any server, does not disturb the call, and its token works once", async () => {
  const telnyx = await telnyxStandIn();
  const clock = new VirtualClock();
  const [owner, other] = [await desk({ telnyx: telnyx.settings }), await desk({ telnyx: telnyx.settings, clock })];
  const call = telnyx.ringing(owner.url);
  await telnyx.post(owner.url, call.webhook);
  await soon(() => owner.sessions.length).toBe(1);
  for (const { url } of [owner, other]) expect(await telnyx.post(url, call.webhook)).toBe("200 ");
  await clock.advance(60_000);
  const again = new WebSocket(owner.url.replace("http", "ws") + new URL(call.streamUrl).pathname);
  expect((await once(again, "error"))[0].message).toContain("403");
  expect([owner.asked.length, other.sessions, call.farEnd.ending]).toEqual([1, [], undefined]);
});

test("when the owner is gone, another server sends the caller to the fallback", async () => {
  const telnyx = await telnyxStandIn();
  const [owner, other] = [await desk({ telnyx: telnyx.settings }), await desk({ telnyx: telnyx.settings })];
  const call = telnyx.ringing(owner.url);
  await telnyx.post(owner.url, call.webhook);
  await soon(() => owner.sessions.length).toBe(1);
  call.url = other.url;
  await owner.app.close();
  expect(await call.farEnd.ended).toEqual({ verb: "Dial", text: FALLBACK });
});

test("a caller whose fallback does not answer hears an apology, and is hung up", async () => {
  const telnyx = await telnyxStandIn({ fallbackAnswers: false });
  const { url, asked } = await desk({ telnyx: telnyx.settings, answer: () => ({ fallback: FALLBACK }) });
  expect(await (await telnyx.dial(url)).ended).toMatchObject({ verb: "Say" });
  expect(asked).toHaveLength(1);
});

test("a number with no agent is rejected", async () => {
  const telnyx = await telnyxStandIn();
  const { url } = await desk({ telnyx: telnyx.settings, answer: () => undefined });
  expect(await (await telnyx.dial(url)).ended).toEqual({ verb: "Reject" });
});

test("wrong settings name their cause", async () => {
  const telnyx = await telnyxStandIn();
  await expect(desk({ telnyx: { ...telnyx.settings, publicKey: "KEY123" } })).rejects.toThrow("TELNYX_PUBLIC_KEY");
  const { url, logged } = await desk({ telnyx: { ...telnyx.settings, apiKey: "old" } });
  await telnyx.dial(url);
  await soon(() => logged).toEqual(['Telnyx did not take "answer": 401 Authentication failed']);
  expect(await telnyx.post(url, '{"event_type":"call_initiated"}')).toMatch(/^400 .*API v2/);
});
