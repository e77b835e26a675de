import type { ChatCompletionMessageParam } from "openai/resources";
import { z } from "zod";
import type { ChatMessage, ChatModel, Json } from "#core";
import { openAiClient } from "./openai-client.ts";

export interface ChatEndpoint {
  url: string;
  name: string;
  key?: string;
  headers?: Record<string, string>;
  /** Merged into every request, for settings that one server or model needs. */
  extraBody?: Record<string, Json>;
}

const count = z.number().catch(0);
const words = z.string().nullish();
/** Some servers send content as a list of parts. */
const parts = z.array(z.object({ text: words })).transform((all) => all.map(({ text }) => text ?? "").join(""));
const toolCall = z.object({ index: count, id: words, function: z.object({ name: words, arguments: words }).nullish() });
const deltaSchema = z.object({
  content: words.or(parts),
  refusal: words,
  // llama.cpp and DeepSeek use the first name; vLLM, Ollama and Groq the second.
  reasoning_content: words.catch(undefined),
  reasoning: words.catch(undefined),
  tool_calls: z.array(toolCall).nullish(),
});
const chunkSchema = z.object({
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
  choices: z.array(z.object({ finish_reason: words, delta: deltaSchema.nullish() })).nullish(),
});

export function wireMessage(message: ChatMessage): ChatCompletionMessageParam {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.id, content: message.text };
  if (message.role !== "assistant" || message.toolCalls.length === 0)
    return { role: message.role, content: message.text };
  const calls = message.toolCalls.map(({ id, name, args }) => ({
    id,
    type: "function" as const,
    // Servers parse these again, and some refuse a request in which they are not an object.
    function: { name, arguments: JSON.stringify(typeof args === "object" ? args : {}) },
  }));
  return { role: "assistant", content: message.text || null, tool_calls: calls };
}

function parseArguments(written: string): Json {
  try {
    return JSON.parse(written || "{}");
  } catch {
    return written;
  }
}

/** Any endpoint that speaks OpenAI's Chat Completions. */
export function openAiChat(endpoint: ChatEndpoint): ChatModel {
  const { name, extraBody } = endpoint;
  const client = openAiClient(endpoint);
  return {
    async *stream({ messages, tools }, signal) {
      const wireTools = tools.map((tool) => ({ type: "function" as const, function: tool }));
      const chunks = await client.chat.completions.create(
        {
          model: name,
          messages: messages.map(wireMessage),
          ...(tools.length > 0 && { tools: wireTools }),
          stream_options: { include_usage: true },
          ...extraBody,
          stream: true,
        },
        { signal },
      );

      const calls: { index: number; id?: string | null; name: string; written: string }[] = [];
      let finishReason: string | undefined;
      for await (const given of chunks) {
        const { data: chunk } = chunkSchema.safeParse(given);
        if (!chunk) throw new Error("The model sent a message that is not in the Chat Completions protocol.");
        if (chunk.usage) {
          const { prompt_tokens: inputTokens, completion_tokens: outputTokens, prompt_tokens_details } = chunk.usage;
          yield { type: "usage", inputTokens, outputTokens, cachedTokens: prompt_tokens_details?.cached_tokens ?? 0 };
        }
        const [choice] = chunk.choices ?? [];
        if (!choice) continue;
        finishReason = choice.finish_reason ?? finishReason;
        const { delta } = choice;
        if (!delta) continue;
        for (const { index, id, function: part } of delta.tool_calls ?? []) {
          // Some servers give every call the same index, and only its id tells a new one.
          let call = calls.findLast((known) => known.index === index && (!id || known.id === id));
          if (!call) {
            call = { index, id, name: "", written: "" };
            calls.push(call);
          }
          call.name ||= part?.name ?? "";
          call.written += part?.arguments ?? "";
        }
        const text = delta.content || delta.refusal;
        const reasoning = delta.reasoning_content ?? delta.reasoning;
        if (reasoning) yield { type: "reasoning", text: reasoning };
        if (text) yield { type: "text", text };
        if (delta.tool_calls?.length) yield { type: "progress" };
      }

      // The SDK ends an aborted stream, and one that the server dropped, as if it were complete.
      if (signal.aborted) return;
      if (!finishReason) throw new Error("The model's stream ended before its reply did.");
      for (const call of calls) yield { type: "tool_call", name: call.name, args: parseArguments(call.written) };
    },
  };
}
