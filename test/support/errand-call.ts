// An outbound call on a virtual clock, with the far end's words given as text. The loop, thinkers and embedder are real.
import { afterAll } from "vitest";
import { reportOf, sleep } from "#core";
import { EmbeddedSpeech } from "#runtime";
import { errandThinker } from "#thinker";
import { settled } from "../../packages/runtime/assignment.ts";
import { fakeCall } from "./fake-call.ts";

const WORD_MS = 250;
const PATIENCE_MS = 900;

export const speech = new EmbeddedSpeech();
afterAll(() => speech.close());

export const INTRODUCTION = "Hello, I'm an AI assistant calling on behalf of Dana Lee.";

export const ERRAND = {
  goal: "Lower my internet bill",
  onBehalfOf: "Dana Lee",
  facts: { account_number: "44718203", "zip code": "94110", dateOfBirth: "1984-03-09" },
  secrets: { pin: "7391" },
  limits: { price: { max: 80 }, contract: { equals: false } },
  notes: { todo: [], references: {}, fields: {} },
  earlierCalls: [],
  maxCalls: 3,
};

/** A line that presses keys with a gap, as Twilio's does, and whose transfers end as `answers` says. */
export function capableLine(seen, answers = "connected") {
  return (clock) => ({
    async press(keys) {
      seen.keys.push(keys);
      await sleep(clock, 900);
    },
    async transfer(transfer) {
      seen.transfers.push(transfer);
      await sleep(clock, answers === "connected" ? 5000 : transfer.ringMs);
      return answers;
    },
  });
}

export function errandCall({ errand = {}, ask = async () => undefined, answers, ringBack, ...options } = {}) {
  const seen = { keys: [], transfers: [], asks: [], optOuts: [] };
  let emit;
  let open;
  const endTurn = () => {
    const text = open;
    open = undefined;
    if (text !== undefined) emit({ type: "speak_end", text });
  };
  const owner = {
    ask(question, signal) {
      seen.asks.push(question);
      return ask(call.clock, signal);
    },
    optOut: async () => void seen.optOuts.push(call.clock.nowMs()),
  };
  const call = fakeCall({
    assignment: settled({ errand: { ...ERRAND, ...errand }, owner, ringBack }),
    errandThinker: (clock, hasModel) => errandThinker(() => clock.job(speech.embedder(clock)), hasModel),
    line: capableLine(seen, answers),
    perception(onPercept) {
      emit = onPercept;
      // The silence that follows a hang-up comes in one long piece.
      return {
        hear: (samples) => samples.length > 8000 && queueMicrotask(endTurn),
        steer() {},
        flush: endTurn,
        close() {},
      };
    },
    ...options,
  });

  /** Says the words, and then pauses. The turn ends if the pause is long enough. */
  async function utter(text, pauseMs = PATIENCE_MS) {
    emit({ type: open === undefined ? "speak_start" : "speak_resume" });
    open = `${open ?? ""} ${text}`.trim();
    await call.wait(text.split(" ").length * WORD_MS);
    if (pauseMs === 0) return;
    emit({ type: "speak_pause", text: open, waitMs: PATIENCE_MS });
    await call.wait(Math.min(pauseMs, PATIENCE_MS));
    if (pauseMs >= PATIENCE_MS) endTurn();
    await call.wait(Math.max(0, pauseMs - PATIENCE_MS));
  }

  return Object.assign(call, seen, {
    utter,
    sound: (type, details) => emit({ type, ...details }),
    /** Says the words, and gives what the agent says to them. */
    async tell(text) {
      const before = call.heard().length;
      await utter(text);
      await call.wait(1800);
      await call.untilQuiet();
      return call.heard().slice(before).trim();
    },
    parties: () => call.events("answered").map(({ by }) => by),
    report: () => reportOf(call.call.log),
    isOver: () => call.events("call_end").length > 0,
  });
}

/** A call on which a person has answered, and has been told why the agent calls. */
export async function talkingCall(options) {
  const call = errandCall(options);
  await call.tell("Hello, this is Sam, how can I help you?");
  return call;
}
