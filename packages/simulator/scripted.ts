import {
  type ChatMessage,
  type ChatModel,
  type ChatRequest,
  type Clock,
  sleep,
  type Toolbox,
  VirtualClock,
} from "#core";
import { includesPhrase } from "./phrases.ts";
import type { Scenario } from "./scenario.ts";

/** A request as one text, for scenarios to look for things in. */
export function requestText({ messages }: ChatRequest): string {
  return messages.map(({ text }) => text).join("\n");
}

/** What the caller has said since the agent last spoke. Thoughts may lie between its parts. */
function latestWords({ messages }: ChatRequest): string {
  const lastUser = messages.findLastIndex(({ role }) => role === "user");
  const spoke = ({ role, text }: ChatMessage, index: number) =>
    role === "assistant" && index < lastUser && text.replace(/<thought>.*?<\/thought>/gs, "") !== "";
  const since = messages.slice(messages.findLastIndex(spoke) + 1).filter(({ role }) => role === "user");
  return since.map(({ text }) => text.replace(/<hint>.*?<\/hint>/gs, "").trim()).join(" ");
}

/** A model that gives the first reply that fits the request. It keeps no place, since requests get superseded. */
export function scriptedModel(script: NonNullable<Scenario["model"]>, clock: Clock): ChatModel {
  return {
    async *stream(request, signal) {
      const last = request.messages.at(-1);
      const words = latestWords(request);
      const tool = last?.role === "tool" ? last.name : undefined;
      const reply = script.find(
        ({ when, afterTool, sees = "" }) =>
          afterTool === tool && (!when || includesPhrase(words, when)) && requestText(request).includes(sees),
      );
      if (!reply)
        throw new Error(`The scripted model has no reply ${tool ? `after the tool ${tool}` : `to "${words}"`}.`);

      await sleep(clock, reply.afterMs, signal);
      for (const token of reply.say?.match(/.{1,4}/gs) ?? []) {
        if (signal.aborted) return;
        yield { type: "text", text: token };
        await sleep(clock, reply.tokenMs, signal);
      }
      if (!reply.call) return;
      // A script cannot know which number a placeholder will get, so a bare SECRET means the latest.
      const latest = words.match(/SECRET\d+/g)?.at(-1) ?? "SECRET";
      const args = JSON.parse(JSON.stringify(reply.call.args).replace(/\bSECRET\b/g, latest));
      yield { type: "tool_call", name: reply.call.name, args };
    },
  };
}

/** Answers for the tools that the scenario stubs, and runs the others. */
export function stubbedTools(
  { tools: stubs, realTime }: Pick<Scenario, "tools"> & Partial<Scenario>,
  real: Toolbox,
  clock: Clock,
): Toolbox {
  return {
    async run(request, context) {
      const stub = Object.hasOwn(stubs, request.name) ? stubs[request.name] : undefined;
      if (!stub) {
        const beganMs = performance.now();
        const result = await real.run(request, context);
        if (realTime === "tools" && clock instanceof VirtualClock)
          await sleep(clock, performance.now() - beganMs, context.signal);
        return result;
      }
      await sleep(clock, stub.afterMs, context.signal);
      context.signal.throwIfAborted();
      return stub.error ? { status: "failed", error: stub.error } : { status: "ok", value: stub.result };
    },
  };
}
