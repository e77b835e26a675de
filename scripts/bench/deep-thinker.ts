import { type ChatDelta, type ChatModel, type ChatRequest, type Clock, sleep } from "#core";
import { FIRST_TOKEN_MS, TOKEN_MS } from "./measure.ts";

const THOUGHT_TOKENS = { inAll: 500, beforeLastWords: 400 };
/** Four characters, which is what sealine counts as a token. */
const THOUGHT_TOKEN = "hmm ";

/** What the benchmark tells the model about the turn that is being spoken. */
export interface Cue {
  /** When the caller's last words end. */
  endMs: number;
  answer: string[];
  /** When the loop last committed to a reply. */
  committedAtMs(): number;
}

/** The thought that the request carries since the agent last gave an answer. */
function carriedTokens({ messages }: ChatRequest): number {
  const assistant = messages.flatMap(({ role, text }) => (role === "assistant" ? text : [])).join("");
  return (assistant.split("Answered.").at(-1) ?? "").split(THOUGHT_TOKEN).length - 1;
}

/** A stand-in for a model that needs a long thought for every answer. A serial loop gives it no cut thought to `resume`. */
export function deepThinker(clock: Clock, cue: () => Cue, resume: boolean): ChatModel {
  return {
    async *stream(request, signal) {
      const startMs = clock.nowMs();
      const { endMs, answer, committedAtMs } = cue();
      const { inAll, beforeLastWords } = THOUGHT_TOKENS;
      const early = beforeLastWords - Math.min(beforeLastWords, resume ? carriedTokens(request) : 0);
      const think = (tokens: number) => Array<string>(tokens).fill(THOUGHT_TOKEN);
      let dueMs = startMs + FIRST_TOKEN_MS - TOKEN_MS;
      const nextToken = () => {
        dueMs += TOKEN_MS;
        return sleep(clock, dueMs - clock.nowMs(), signal);
      };
      async function* write(tokens: string[]): AsyncIterable<ChatDelta> {
        for (const text of tokens) {
          await nextToken();
          if (signal.aborted) return;
          yield { type: "text", text };
        }
      }

      yield* write(["<thought>", ...think(early)]);
      // A recording may end in a breath, so an earlier request can hold the last words too. Its commit shows that it did.
      const hasLastWords = () => startMs >= endMs || (clock.nowMs() >= endMs && committedAtMs() >= startMs);
      while (!hasLastWords() && !signal.aborted) {
        await nextToken();
        yield { type: "progress" };
      }
      // The closing mark is private, and tells later requests which thoughts are spent.
      yield* write([...think(inAll - beforeLastWords), "Answered.</thought>", ...answer]);
    },
  };
}
