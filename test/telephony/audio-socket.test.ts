import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { VirtualClock } from "#core";
import { paced } from "../../packages/telephony/audio-socket/paced.ts";
import { asteriskStandIn, idMessage } from "./asterisk-stand-in.ts";
import { desk, OURS, soon, THEIRS, tone } from "./desk.ts";

test("audio goes out a frame each 20 ms, marks return as it passes them, and silence costs no timer", async () => {
  const clock = new VirtualClock();
  const events = [];
  const note = (what) => events.push(`${clock.nowMs()} ${what}`);
  const line = paced(clock, { play: (frame) => note(frame.length), marked: note });
  line.send(tone(40));
  line.mark("a");
  line.send(tone(10));
  await clock.advance(45);
  line.send(tone(20));
  await clock.advance(100);
  expect(events).toEqual(["0 160", "20 160", "40 160", "40 a", "60 160"]);
  expect(clock.pendingTimers).toBe(0);
});

test("a UUID works once, and a number whose + was not escaped keeps it", async () => {
  const asterisk = await asteriskStandIn();
  const { url, asked, sessions } = await desk({ audioSocket: asterisk.settings });
  const answer = await asterisk.curl(`${url}/asterisk/call?team=sales`, { from: THEIRS.replace("+", " "), to: OURS });
  expect(asked).toMatchObject([{ from: THEIRS, to: OURS, vars: { team: "sales" } }]);
  const [first, second] = [await asterisk.open(), await asterisk.open()];
  first.write(idMessage(answer.split(",")[0]));
  await soon(() => sessions.length).toBe(1);
  second.resume().write(idMessage(answer.split(",")[0]));
  await once(second, "close");
  expect(sessions).toMatchObject([{ closes: [] }]);
});

test("a connection that says nothing is closed after 5 s", async () => {
  const asterisk = await asteriskStandIn();
  const clock = new VirtualClock();
  const { logged } = await desk({ audioSocket: asterisk.settings, clock });
  const closed = once((await asterisk.open()).resume(), "close");
  await soon(() => clock.pendingTimers).toBe(1);
  await clock.run(closed);
  expect(logged).toEqual(['No "start" frame came within 5000 ms.']);
});

// Only Linux has all of 127/8.
test.runIf(process.platform === "linux")("by default the port is taken on 127.0.0.1 alone", async () => {
  const { settings } = await asteriskStandIn();
  await desk({ audioSocket: settings });
  const neighbour = createServer().listen(settings.port, "127.0.0.2");
  await expect(once(neighbour, "listening")).resolves.toEqual([]);
  neighbour.close();
});

test("carriers without settings have no routes, and bad settings name their cause", async () => {
  const { app } = await desk({});
  for (const url of ["/asterisk/call", "/telnyx/voice"]) expect(app.hasRoute({ method: "POST", url })).toBe(false);
  const { settings } = await asteriskStandIn();
  await expect(desk({ audioSocket: { ...settings, secret: "short" } })).rejects.toThrow("at least 16 characters");
  await desk({ audioSocket: settings });
  await expect(desk({ audioSocket: settings })).rejects.toThrow("Set another AUDIOSOCKET_PORT");
});
