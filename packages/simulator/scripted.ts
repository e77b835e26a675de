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
import { hasArgs } from "./verdict.ts";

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
        ({ when, afterTool, sees }) =>
          afterTool === tool &&
          (!when || includesPhrase(words, when)) &&
          sees.every((text) => requestText(request).includes(text)),
      );
      if (!reply)
        throw new Error(`The scripted model has no reply ${tool ? `after the tool ${tool}` : `to "${words}"`}.`);

      await sleep(clock, reply.afterMs, signal);
      for (const token of reply.say?.match(/.{1,4}/gs) ?? []) {
        if (signal.aborted) return;
        yield { type: "text", text: token };
        await sleep(clock, reply.tokenMs, signal);
      }
      // A script cannot know which number a placeholder will get, so it says SECRET for the latest, or SECRET-2 for the second.
      const said = request.messages.flatMap(({ role, text }) => (role === "user" ? text : [])).join(" ");
      const given = [...new Set(said.match(/SECRET\d+/g))];
      const placeholderFor = (written: string, nth = "0") => given.at(Number(nth) - 1) ?? written;
      for (const { name, args } of reply.call)
        yield {
          type: "tool_call",
          name,
          args: JSON.parse(JSON.stringify(args).replace(/\bSECRET(?:-(\d+))?\b/g, placeholderFor)),
        };
    },
  };
}

/** Answers for the tools that the scenario stubs, and runs the others. */
export function stubbedTools(
  { tools: stubs, realTime }: Pick<Scenario, "tools"> & Partial<Scenario>,
  real: Toolbox,
  clock: Clock,
): Toolbox {
  const ran = new Set<string>();
  async function runReal(...[request, context]: Parameters<Toolbox["run"]>) {
    const beganMs = performance.now();
    const result = await real.run(request, context);
    if (realTime === "tools" && clock instanceof VirtualClock)
      await sleep(clock, performance.now() - beganMs, context.signal);
    return result;
  }
  return {
    async run(request, context) {
      const { name } = request;
      const answers = Object.hasOwn(stubs, name) ? stubs[name] : undefined;
      const stub = answers?.findLast(
        ({ args, afterTool }) => hasArgs(request.args, args) && (!afterTool || ran.has(afterTool)),
      );
      ran.add(name);
      if (!answers) return runReal(request, context);
      if (!stub) return { status: "failed", error: "The scenario has no answer for these arguments." };
      await sleep(clock, stub.afterMs, context.signal);
      context.signal.throwIfAborted();
      return stub.error ? { status: "failed", error: stub.error } : { status: "ok", value: stub.result };
    },
  };
}
