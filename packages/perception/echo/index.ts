import type { Perception } from "#core";
import { EchoRemover } from "./remover.ts";

/** Perception that does not hear the agent's own voice coming back down the line. */
export function withoutEcho(perception: Perception): Perception {
  return (emit) => {
    const listener = perception(emit);
    const remover = new EchoRemover((samples) => listener.hear(samples));
    return {
      ownVoice: remover.voice,
      hear: (samples) => remover.hear(samples),
      steer: (context) => listener.steer(context),
      backlogMs: listener.backlogMs,
      flush() {
        remover.flush();
        listener.flush();
      },
      close: () => listener.close(),
    };
  };
}
