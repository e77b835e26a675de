import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "#core";
import { loadAgent, readRecording, Store } from "#runtime";
import { FarTrack } from "../../packages/runtime/records/far-track.ts";
import { Recorder } from "../../packages/runtime/records/recorder.ts";
import { errandCall, INTRODUCTION } from "../support/errand-call.ts";
import { fakeCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

const NOTICE = "This call is recorded.";
const GROUPS = ["four five three nine", "one four eight eight", "zero three four three", "six four six seven"];
const STORY = "one fine day a very long answer went on and on for quite a while before it ended.";
const tone = (ms) => new Float32Array(ms * 8).fill(0.1);

/** The stretches of sound in a channel, in milliseconds. */
function soundsIn(samples) {
  const spans = [];
  for (let at = 0; at < samples.length; at += 8) {
    if (samples[at] === 0) continue;
    if (spans.at(-1)?.[1] >= at / 8 - 20) spans.at(-1)[1] = at / 8 + 1;
    else spans.push([at / 8, at / 8 + 1]);
  }
  return spans;
}

function expectSpans(actual, expected, withinMs = 40) {
  const near = (ms, index, edge) => (Math.abs(ms - expected[index]?.[edge]) <= withinMs ? expected[index][edge] : ms);
  expect(actual.map((span, index) => span.map((ms, edge) => near(ms, index, edge)))).toEqual(expected);
}

async function recordedCall(options = {}, start = fakeCall) {
  const store = await Store.open(folderWith());
  onTestFinished(() => store.close());
  const call = start({ store, consented: !options.notice, fillers: false, ...options });
  return Object.assign(call, {
    store,
    /** When the work began and ended. */
    async timed(work) {
      const fromMs = call.clock.nowMs();
      await work();
      return [fromMs, call.clock.nowMs()];
    },
    played(lateMs = 0) {
      const samples = new Float32Array((call.clock.nowMs() + 1000) * 8);
      for (const atMs of call.audibleAtMs) samples.fill(1, (atMs + lateMs) * 8, (atMs + lateMs + 20) * 8);
      return soundsIn(samples);
    },
    async finish() {
      call.call.closed();
      await call.clock.run(call.call.ended);
      const channels = await readRecording(store, "c1");
      return { far: soundsIn(channels[0]), agent: soundsIn(channels[1]), lengthMs: channels[0].length / 8 };
    },
  });
}

const overlaps = (spans, [fromMs, toMs]) => spans.some(([from, to]) => from < toMs && to > fromMs);

describe("alignment", () => {
  test.each([0, 150])(
    "cleared speech is left out, and resumed speech is where it played (%i ms each way)",
    async (ms) => {
      const script = [{ when: "story", say: STORY }, { say: "Very well." }];
      const call = await recordedCall({ script, playbackLateMs: ms, markLateMs: ms });
      await call.untilQuiet();
      const said = [await call.timed(() => call.say("tell me a story"))];
      await call.untilAudible();
      await call.wait(1000);
      said.push(await call.timed(() => call.cough(400)));
      await call.wait(1900);
      said.push(await call.timed(() => call.say("wait stop that")));
      await call.wait(3000);
      const { far, agent } = await call.finish();
      expect(call.clearsAtMs).toHaveLength(2);
      expect(agent).toHaveLength(4);
      // The far end's own audio takes as long to reach us as a mark does.
      expectSpans(agent, call.played(ms));
      expectSpans(far, said);
    },
  );

  test("FR-22: frames that stall for a second and come in a burst, ten times, stay where they were spoken", async () => {
    let [frames, held] = [0, []];
    const deliver = (frame) => {
      held.push(frame);
      return frames++ % 300 >= 100 && frames % 300 <= 150 ? [] : held.splice(0);
    };
    const call = await recordedCall({ deliver });
    const said = [];
    for (let turn = 0; turn < 10; turn++) {
      // Each begins at another point of the stall, or just before it.
      await call.wait(6000 * turn + 1500 + 140 * turn - call.clock.nowMs());
      said.push(await call.timed(() => call.say("what is the time")));
    }
    await call.wait(60_000 - call.clock.nowMs());
    const { far, agent, lengthMs } = await call.finish();
    expect(lengthMs).toBe(60_000);
    expectSpans(far, said, 20);
    expect(agent).toHaveLength(11);
    expectSpans(agent, call.played());
  });

  test("through any stalls, losses and drift, what arrives is placed when it was spoken", () => {
    const trouble = fc.record({
      isLost: fc.boolean(),
      frames: fc.integer({ min: 1, max: 300 }),
      calm: fc.integer({ min: 60, max: 400 }),
    });
    const property = fc.property(
      fc.array(trouble, { maxLength: 8 }),
      fc.constantFrom(0.998, 1, 1.002),
      (troubles, rate) => {
        const errors = [];
        const track = new FarTrack({
          write: (_, position, [spokenAt]) => errors.push(Math.abs(position - spokenAt) / 8),
        });
        let [now, delivered] = [0, 0];
        const speak = (count) =>
          Array.from({ length: count }, () => {
            now += Math.round(1600 * rate) / 10;
            return new Float32Array(160).fill(now - 160);
          });
        const hear = (frames) => {
          for (const frame of frames) track.hear(frame, Math.round(now));
          delivered += frames.length;
        };
        for (const { isLost, frames, calm } of troubles) {
          const late = speak(frames);
          if (!isLost) hear(late);
          for (let frame = 0; frame < calm; frame++) hear(speak(1));
        }
        track.finish();
        expect(errors).toHaveLength(delivered);
        expect(Math.max(0, ...errors)).toBeLessThanOrEqual(140);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

describe("secrets", () => {
  const speak = async (call, lines, pauseMs) => {
    for (const line of lines) {
      await call.say(line, { ms: 350 });
      await call.wait(pauseMs);
    }
  };
  const key = async (call, keys) => {
    for (const each of keys) {
      await call.play(tone(200));
      // A carrier reports a key well after its tone.
      call.clock.after(1200, () => call.call.key(each));
      await call.wait(100);
    }
    await call.wait(1300);
  };

  test.each([
    ["a card number that was asked for", "What is your card number?", (call) => speak(call, GROUPS, 1200)],
    ["a card number out of the blue", "How can I help?", (call) => speak(call, GROUPS, 1200)],
    ["a PIN that the caller names", "How can I help?", (call) => speak(call, ["my PIN is seven three nine one"], 0)],
    ["a PIN that was misheard", "What is your PIN?", (call) => speak(call, ["heaven tree wine won"], 0)],
    ["a keyed PIN", "Please enter your PIN.", (call) => key(call, "7391#")],
    ["a card number keyed unasked", "How can I help?", (call) => key(call, "4539148803436467#")],
  ])("%s is silence, and the turns around it are kept", async (_, question, give) => {
    const call = await recordedCall({
      script: [{ when: "hello there", say: question }, { say: "What is your postal code?" }],
    });
    await call.untilQuiet();
    const before = await call.timed(() => call.say("hello there"));
    await call.untilQuiet();
    await call.wait(2000);
    await give(call);
    await call.untilQuiet();
    const after = await call.timed(() => call.say("no idea sorry"));
    await call.wait(6000);
    expectSpans((await call.finish()).far, [before, after]);
  });

  test("keys that are no secret keep their tones", async () => {
    const call = await recordedCall();
    await call.untilQuiet();
    await key(call, "12#");
    await call.wait(4000);
    expect((await call.finish()).far).toHaveLength(3);
  });

  test("a secret that the agent reads back is silence, and so is its echo", async () => {
    const script = [{ when: "thank you", say: "Very well." }, { say: "That was SECRET1 I believe." }];
    const call = await recordedCall({ script });
    await call.untilQuiet();
    await key(call, "4539148803436467#");
    await call.until(() => call.heard().includes("That was 4"));
    await call.play(tone(3000));
    await call.untilQuiet();
    await call.wait(1000);
    await call.say("thank you kindly");
    await call.untilQuiet();
    const { far, agent } = await call.finish();
    expect(call.heard()).toContain("6 4 6 7");
    expect(far).toHaveLength(1);
    expectSpans(agent, call.played().toSpliced(1, 1));
  });

  test("no audio is stored while its turn is open, and a turn that the call's end cuts off is silence", async () => {
    const call = await recordedCall();
    await call.wait(9000);
    const storedMs = async () => (await readRecording(call.store, "c1"))[0].length / 8;
    expect(await storedMs()).toBe(6000);
    await call.say(`so ${"and ".repeat(40)}four five three nine`);
    expect(await storedMs()).toBe(6000);
    expect((await call.finish()).far).toEqual([]);
  });

  test("nor is it while perception is behind", async () => {
    let [emit, backlogMs] = [undefined, 0];
    const perception = (onPercept) => {
      emit = onPercept;
      return { hear() {}, steer() {}, flush() {}, close() {}, backlogMs: () => backlogMs };
    };
    const call = await recordedCall({ perception });
    await call.wait(1000);
    backlogMs = 1000;
    await call.play(tone(2000));
    await call.wait(7000);
    emit({ type: "speak_start" });
    emit({ type: "speak_end", text: "my PIN is 7391" });
    backlogMs = 0;
    await call.wait(5000);
    expect((await call.finish()).far).toEqual([]);
  });
});

describe("the notice", () => {
  test("comes before the greeting, and a caller who talks it down is not recorded until they have heard it", async () => {
    const call = await recordedCall({ notice: NOTICE });
    await call.untilAudible();
    await call.say("I am in a hurry");
    await call.untilQuiet();
    const told = await call.timed(() => call.say("fine by me"));
    await call.untilQuiet();
    expect(call.heard()).toBe(`${NOTICE} Very well. Very well.`);
    expectSpans((await call.finish()).far, [told]);
  });

  test("an agent that does not record says nothing of it, and keeps no audio", async () => {
    const call = await recordedCall({ consented: false });
    await call.untilQuiet();
    expect([call.heard(), await readRecording(call.store, "c1")]).toEqual(["Hello?", undefined]);
    expect(await call.store.db.selectFrom("audio").selectAll().execute()).toEqual([]);
  });

  test("on a call that we place, menus are recorded, and each person only once they have been told", async () => {
    const call = await recordedCall({ notice: NOTICE }, errandCall);
    const tell = async (text) => {
      const span = [call.clock.nowMs(), call.clock.nowMs() + 500];
      void call.play(tone(500));
      const reply = await call.tell(text);
      await call.wait(3000);
      return { span, reply };
    };
    const turns = [
      await tell("For billing, press 1. For technical support, press 2."),
      await tell("Please enter your PIN, followed by the pound key."),
      await tell("Hello, this is Sam, how can I help you?"),
      await tell("What is the zip code on the account?"),
      await tell("Let me transfer you to our retention team."),
      await tell("Hi, this is Alex in retention, how can I help you today?"),
      await tell("What is the zip code on the account?"),
    ];
    const { far } = await call.finish();
    expect(call.keys).toEqual(["1", "7391#"]);
    expect(turns.map(({ reply }) => reply.startsWith(`${INTRODUCTION} ${NOTICE}`))).toEqual([
      false,
      false,
      true,
      false,
      false,
      true,
      false,
    ]);
    expect(turns.map(({ span }) => overlaps(far, span))).toEqual([true, true, false, true, true, false, true]);
  });

  test.each([
    ["recording: { notice: '' }", /agent\.md:3: "notice" must not be empty/],
    ["recording: { notice: Hello. }", /agent\.md:3: .*must say that the call is recorded/],
    ["recording: { announce: false }", /unknown key "announce"/],
  ])("%s is refused", async (line, problem) => {
    await expect(loadAgent(folderWith({ "agent.md": markdown(`name: Ada\n${line}`) }))).rejects.toThrow(problem);
  });
});

test("FR-32: an hour of recording holds no more memory than a minute, even if a turn never ends", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const clock = new VirtualClock();
  let storedMs = 0;
  const recorder = new Recorder(clock, undefined, () => {
    storedMs += 2000;
  });
  const line = recorder.tapLine({ send() {}, mark() {} });
  const far = recorder.tapCall({ audio() {}, backlogMs: 0 });
  const bytesAfter = async (minutes) => {
    for (let second = 0; second < 60 * minutes; second++) {
      await clock.advance(1000);
      far.audio(tone(1000));
      line.send(tone(500));
    }
    collect();
    collect();
    return process.memoryUsage().arrayBuffers;
  };
  const early = await bytesAfter(1);
  expect((await bytesAfter(49)) - early).toBeLessThan(1e6);
  expect(clock.nowMs() - storedMs).toBeLessThanOrEqual(6000);
  recorder.read({ type: "speak_start", atMs: clock.nowMs() });
  expect((await bytesAfter(10)) - early).toBeLessThan(6e6);
});
