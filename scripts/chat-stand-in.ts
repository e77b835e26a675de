import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";

const requestBody = z.looseObject({
  model: z.string(),
  stream: z.literal(true),
  stream_options: z.object({ include_usage: z.boolean() }).nullish(),
  messages: z.array(
    z.looseObject({
      role: z.enum(["system", "developer", "user", "assistant", "tool"]),
      tool_calls: z.array(z.looseObject({ id: z.string() })).optional(),
      tool_call_id: z.string().optional(),
    }),
  ),
});

export interface StandInRequest {
  /** By `performance.now()`. */
  atMs: number;
  headers: IncomingHttpHeaders;
  body: z.infer<typeof requestBody>;
  /** Aborts when the connection closes. */
  signal: AbortSignal;
}

export interface StandInReply {
  /** Each is one chunk's `delta`; a string is short for its `content`. */
  deltas: (string | object)[];
  firstTokenMs?: number;
  tokenMs?: number;
  /** `stall` sends nothing more, `drop` closes cleanly without a finish reason, and `reset` breaks the connection. */
  ending?: "stop" | "tool_calls" | "stall" | "drop" | "reset";
  status?: number;
  /** Sent in a last chunk with no choices, if the request asked for it. */
  usage?: object;
}

/** OpenAI wants each tool call answered, directly after the message that made it. */
function breaksToolOrder({ messages }: StandInRequest["body"]): boolean {
  let unanswered: string[] = [];
  for (const { role, tool_calls = [], tool_call_id = "" } of messages) {
    if (role === "tool" ? !unanswered.includes(tool_call_id) : unanswered.length > 0) return true;
    unanswered = role === "tool" ? unanswered.filter((id) => id !== tool_call_id) : tool_calls.map(({ id }) => id);
  }
  return unanswered.length > 0;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
}

async function stream(response: ServerResponse, request: StandInRequest, reply: StandInReply): Promise<void> {
  const { deltas, firstTokenMs = 0, tokenMs = 0, ending = "stop" } = reply;
  const send = (choices: object[], usage?: object) => {
    const chunk = {
      id: "stand-in",
      object: "chat.completion.chunk",
      created: 0,
      model: request.body.model,
      choices,
      usage,
    };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send([{ index: 0, delta: { role: "assistant", content: "" }, finish_reason: null }]);
  for (const [index, delta] of deltas.entries()) {
    await delay(Math.max(0, request.atMs + firstTokenMs + index * tokenMs - performance.now()), undefined, request);
    send([{ index: 0, delta: typeof delta === "string" ? { content: delta } : delta, finish_reason: null }]);
  }
  if (ending === "reset") return void (await delay(20, response.socket))?.resetAndDestroy();
  if (ending === "stall") return;
  if (ending !== "drop") {
    send([{ index: 0, delta: {}, finish_reason: ending }]);
    if (request.body.stream_options?.include_usage) send([], reply.usage);
    response.write("data: [DONE]\n\n");
  }
  response.end();
}

/** An OpenAI-compatible chat endpoint on loopback, for benchmarks and tests. */
export async function startChatStandIn(replyTo: (request: StandInRequest) => StandInReply) {
  const requests: StandInRequest[] = [];
  const server = createServer((incoming, response) => {
    const closed = new AbortController();
    response.on("close", () => closed.abort());
    const answer = async () => {
      if (incoming.url !== "/v1/chat/completions") return refuse(response, 404, "No such route.");
      const { data: body, error } = requestBody.safeParse(await json(incoming));
      if (!body) return refuse(response, 400, z.prettifyError(error));
      if (breaksToolOrder(body)) return refuse(response, 400, "Each tool call must be followed by its tool message.");
      const request = { atMs: performance.now(), headers: incoming.headers, body, signal: closed.signal };
      requests.push(request);
      const reply = replyTo(request);
      return reply.status
        ? refuse(response, reply.status, "The stand-in was told to fail.")
        : stream(response, request, reply);
    };
    answer().catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
