import { decodeMulaw, encodeMulaw } from "#audio";
import type { Assignment, Line } from "#core";
import { type Ending, FarEnd, FRAME_SAMPLES, Playback } from "#simulator";
import type { Connect } from "../simulated-caller.ts";

/** What a call is given in place of what a carrier and an owner would give it. */
export interface Circumstances {
  assignment?: Assignment;
  /** By default, keys take no time and whoever is rung answers at once. */
  line?: Pick<Line, "press" | "transfer">;
}

/** Joins a call to its far end within the process. With no server, carrier or store, nothing can leave it. */
export function directLine({ assignment, line: given }: Circumstances = {}): Connect {
  return async ({ host, clock, onEvent }, { from = "+14155550123", to = host.agent.numbers[0] ?? "", vars = {} }) => {
    const info = await host.admit({ carrierId: "replay", from, to, vars }, () => {}, assignment);
    let end: (ending: Ending) => void = () => {};
    const ended = new Promise<Ending>((resolve) => {
      end = resolve;
    });
    const farEnd = new FarEnd(clock, ended, (ending) => {
      queueMicrotask(() => call.closed());
      end(ending);
    });
    const playback = new Playback((name) => queueMicrotask(() => call.marked(name)));
    const encoded = (samples: Float32Array) => decodeMulaw(encodeMulaw(samples));
    const line: Line = {
      send: (samples) => playback.add(encoded(samples)),
      mark: (name) => playback.add(name),
      clear: () => playback.clear(),
      press: async () => {},
      transfer: async () => "connected",
      hangUp: async () => {},
      ...given,
    };
    const sink = { append: onEvent ?? (() => {}), async flush() {} };
    const call = host.answer(info, line, sink, assignment);
    void call.ended.then(() => farEnd.hangUp({ verb: "Hangup" }));
    farEnd.link = {
      exchange(said) {
        call.audio(encoded(said));
        return playback.play(FRAME_SAMPLES);
      },
      key: (key) => call.key(key),
      get isPlaying() {
        return !playback.isEmpty;
      },
    };
    return { call, farEnd, close: async () => farEnd.hangUp() };
  };
}
