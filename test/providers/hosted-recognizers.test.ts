import { describe, expect, onTestFinished, test, vi } from "vitest";
import { NO_CONTEXT, VirtualClock } from "#core";
import { clipRecognizer, withRecovery } from "#perception";
import { hostedRecognizer } from "#providers";
import { answeredCall } from "../support/fake-call.ts";
import { recognitionStandIn, spoken, wordsIn } from "./recognition-stand-ins.ts";
import { KEY } from "./speech-stand-ins.ts";

/** Only a test of a stall waits this out. */
const PATIENT_MS = 20_000;

const settingsFor = (provider, { url }, clock, more = {}) => ({
  ...{ provider, url, clock, model: "nova-3", language: "en", key: KEY, stallMs: PATIENT_MS },
  ...more,
});

async function recognition(provider, options = {}, settings = {}, context = {}) {
  const service = await recognitionStandIn(provider, options);
  const clock = new VirtualClock();
  const [results, causes] = [[], []];
  const opened = hostedRecognizer(settingsFor(provider, service, clock, settings)).open(
    (result) => results.push(result),
    (cause) => causes.push(cause),
  );
  onTestFinished(() => opened.close());
  opened.steer({ ...NO_CONTEXT, ...context });
  const hear = (samples, activity) => {
    for (let at = 0; at < samples.length; at += 256) opened.hear(samples.slice(at, at + 256), activity);
  };
  const quiet = (windows) => hear(new Float32Array(256 * windows), "silence");
  const say = (text, activity = "speech") => {
    hear(spoken(text), activity);
    quiet(3);
    opened.settle();
    quiet(3);
  };
  const last = () => clock.advance(0).then(() => results.at(-1));
  return { service, clock, opened, results, causes, hear, quiet, say, last };
}

describe.each(["deepgram", "openai"])("%s", (provider) => {
  test("words come as they are spoken, and a turn's phrases are joined", async () => {
    const { say, last, results } = await recognition(provider, { finalEveryMs: 600 });
    say("book it for");
    expect(await last()).toMatchObject({ text: "book it for", settled: true });
    expect(results).toContainEqual(expect.objectContaining({ text: "book it", settled: false }));
    say("Friday please");
    expect(await last()).toMatchObject({ text: "book it for Friday please", settled: true });
  });

  test("words from before a reset never reach the next turn", async () => {
    const { say, hear, last, opened, results } = await recognition(provider);
    say("book it");
    hear(spoken("for", 32), "speech");
    opened.reset();
    say("yes");
    expect(await last()).toMatchObject({ text: "yes", settled: true });
    expect(results.filter(({ text }) => text.includes("book"))).toEqual([]);
  });

  test("silence is not sent, and a sound only when it is asked about", async () => {
    const { service, hear, quiet, say, last, opened } = await recognition(provider);
    hear(spoken("no"), "sound");
    quiet(2000);
    opened.reset();
    say("yes", "sound");
    expect(await last()).toMatchObject({ text: "yes", confidence: provider === "openai" ? 0.5 : 0.95, settled: true });
    expect(service.heardMs).toBeLessThan(2000);
  });

  test("the context is passed on within the service's limits, and again only when it changes", async () => {
    const vocabulary = ["AT&T <b>\nPlus", ...Array.from({ length: 5000 }, (_, i) => `Term${i}`)];
    const { service, opened, say, last } = await recognition(provider, {}, { language: "en" }, { vocabulary });
    const later = { vocabulary, recent: ["Nguyen", "Okafor"], expected: { kind: "digits" } };
    for (const context of [later, { ...later }]) opened.steer(context);
    say("yes");
    await last();
    expect(service.settings.map(({ terms, digits }) => [terms.slice(0, 2), digits])).toEqual([
      [["AT&T b Plus", "Term0"], false],
      [["Okafor", "Nguyen"], true],
    ]);
  });

  test("a refusal names its cause", async () => {
    const { causes, last } = await recognition(provider, {}, { key: "stale" });
    await last();
    expect(causes).toEqual([expect.stringContaining("failed: it refused the connection (401 Unauthorized)")]);
  });

  async function call(options, { hasFallback = true, ...settings } = {}) {
    const service = await recognitionStandIn(provider, options);
    const causes = [];
    const embedded = vi.fn(async (samples) => ({ text: wordsIn(samples).join(" "), confidence: 0.9 }));
    const fallback = hasFallback ? clipRecognizer({ transcribe: embedded }) : undefined;
    const recognizer = (clock) =>
      withRecovery(hostedRecognizer(settingsFor(provider, service, clock, settings)), {
        fallback,
        clock,
        onFallback: (cause) => causes.push(cause),
      });
    const line = await answeredCall({ recognizer, limits: { idleMs: 600_000 } });
    onTestFinished(() => line.call.closed());
    const ask = async (text) => {
      await line.play(spoken(text));
      await line.untilAudible();
      await line.untilQuiet();
    };
    return { ...line, service, causes, embedded, ask, turns: () => line.events("turn").map(({ text }) => text) };
  }

  test.each(["close", "error", "drop", "garble"])(
    "FR-24: after a %s in mid-utterance, no word is lost",
    async (fault) => {
      const { ask, turns, service, embedded, heard } = await call({ faults: [fault] });
      await ask("book it for Friday please");
      expect(turns()).toEqual(["book it for Friday please"]);
      expect(heard()).toBe("Hello? Very well.");
      expect(service.connections).toBe(2);
      expect(embedded).not.toHaveBeenCalled();
    },
  );

  test("FR-24: a service that stalls is given up, and no word is lost", async () => {
    const { ask, turns, causes } = await call({ faults: ["stall", "stall"] }, { stallMs: 300 });
    await ask("book it for Friday please");
    expect(turns()).toEqual(["book it for Friday please"]);
    expect(causes).toEqual([expect.stringContaining("within 300 ms")]);
  });

  test("FR-24: what was settled before the drop is kept, and not recognised twice", async () => {
    const { play, wait, ask, turns } = await call({ faults: ["drop"] });
    await play(spoken("book it"));
    await wait(260);
    await ask("for Friday please");
    expect(turns()).toEqual(["book it for Friday please"]);
  });

  test("FR-24: the embedded recogniser takes over, until the service proves to be back", async () => {
    const { ask, wait, turns, causes, embedded, service } = await call({ faults: ["drop", "error"] });
    await ask("book it for Friday please");
    await ask("yes please");
    expect([service.connections, causes]).toEqual([2, [expect.stringContaining("(1011 NET-0000)")]]);
    await wait(15_000);
    await ask("no");
    await ask("Friday please");
    embedded.mockClear();
    await ask("book it");
    expect(embedded).not.toHaveBeenCalled();
    expect(turns()).toEqual(["book it for Friday please", "yes please", "no", "Friday please", "book it"]);
  });

  test("FR-24: with no fallback the agent says that it missed the words, and hears again when it can", async () => {
    const { ask, wait, turns, heard, service } = await call({ isDown: true }, { hasFallback: false });
    await wait(3000);
    expect(heard()).toBe("Hello?");
    await ask("book it for Friday");
    expect(heard()).toBe("Hello? Sorry, I had trouble with that. Please say it again.");
    service.isDown = false;
    await ask("book it for Friday");
    expect(turns()).toEqual(["book it for Friday"]);
  });

  test("FR-24: half a turn is not answered, and a service that stays down ends the call with an apology", async () => {
    const { ask, play, until, turns, heard, hangUps } = await call(
      { faults: Array(9).fill("drop") },
      { hasFallback: false },
    );
    await ask("book it for Friday");
    await play(spoken("book it for Friday"));
    await until(() => hangUps.length > 0);
    expect(turns()).toEqual([]);
    expect(heard()).toMatch(/say it again\. Sorry, I can't go on with this call/);
  });

  test("a call leaves no connection or timer behind", async () => {
    const line = await call();
    await line.play(spoken("book it"));
    line.call.closed();
    line.stopLine();
    await line.clock.run(line.call.ended);
    expect(line.clock.pendingTimers).toBe(0);
    await vi.waitFor(() => expect(line.service.openCount()).toBe(0), PATIENT_MS);
  });
});

test("Deepgram's phrase ends even when Finalize gets no answer", async () => {
  const { say, last } = await recognition("deepgram", { finalEveryMs: 650 });
  say("book it");
  expect(await last()).toMatchObject({ text: "book it", settled: true });
  say("yes");
  expect(await last()).toMatchObject({ text: "book it yes", settled: true });
});

test("Deepgram is kept alive, and its least sure word is the confidence of a value", async () => {
  const { say, last, clock, service } = await recognition("deepgram", {}, {}, { expected: { kind: "date" } });
  await clock.advance(9000);
  say("for Friday");
  expect(await last()).toMatchObject({ valueConfidence: 0.6 });
  expect(service.keepAlives).toBe(2);
});

test("an older Deepgram model gets keywords, once", async () => {
  const { opened, say, last, service } = await recognition(
    "deepgram",
    {},
    { model: "nova-2" },
    { vocabulary: ["A:9"] },
  );
  opened.steer({ ...NO_CONTEXT, recent: ["Nguyen"] });
  say("yes");
  await last();
  expect(service.settings).toMatchObject([{ terms: ["A 9"] }]);
});

test("OpenAI's items may complete in any order", async () => {
  const { say, last } = await recognition("openai", { swapsItems: true });
  say("book it");
  say("for Friday");
  expect(await last()).toMatchObject({ text: "book it for Friday", settled: true });
});

test("settings that OpenAI refuses are a failure, which does not show the key", async () => {
  const { say, last, causes } = await recognition("openai", {}, { model: "gone" });
  say("yes");
  await last();
  expect(causes).toEqual([expect.stringContaining("No model gone for the key [key].")]);
});
