// Loopback servers that refuse whatever the documented protocols do not allow. Each word is 200 ms at its own level.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { encodeMulaw } from "#audio";
import { cartesiaSession } from "../../scripts/cartesia-stand-in.ts";

export const KEY = "secret-key";
export const WORD_MS = 200;
export const levelOf = (index: number) => 0.1 + 0.05 * (index % 16);

const mulawOf = (index) => Buffer.from(encodeMulaw(new Float32Array(8 * WORD_MS).fill(levelOf(index))));

/** Sends a text word by word, as far as the test's faults allow, and says whether it got to the end. */
async function eachWord(state, text, send, drop): Promise<boolean> {
  for (const [index, word] of text.trim().split(" ").entries()) {
    await delay(state.wordDelayMs);
    if (index === state.dropsAtWord) drop();
    if (index === state.dropsAtWord || index === state.stallsAtWord) return false;
    await send(word, index);
  }
  return true;
}

function cartesia(state, socket, request) {
  return cartesiaSession(request, (message) => socket.send(JSON.stringify(message)), {
    speak({ transcript, language, generation_config }, sendWord) {
      state.requests.push({ text: transcript, language, ...generation_config });
      const send = (word, index) => sendWord(word, mulawOf(index));
      return eachWord(state, transcript, send, () => socket.close(1011));
    },
    onCancel: () => state.cancels++,
  });
}

const elevenLabsMessage = z.strictObject({
  context_id: z.string(),
  text: z.string().endsWith(" ").optional(),
  voice_settings: z.strictObject({ speed: z.number().min(0.7).max(1.2) }).optional(),
  flush: z.literal(true).optional(),
  close_context: z.literal(true).optional(),
});

function elevenlabs(state, socket, request) {
  const { pathname, searchParams } = new URL(request.url, "ws://stand-in");
  z.literal("/v1/text-to-speech/ada/multi-stream-input").parse(pathname);
  z.object({ model_id: z.string(), output_format: z.literal("ulaw_8000") }).parse(Object.fromEntries(searchParams));
  const contexts = new Map();
  return async (data) => {
    const { context_id: contextId, text = "", voice_settings, flush, close_context } = elevenLabsMessage.parse(data);
    const send = (message) => socket.send(JSON.stringify({ contextId, ...message }));
    if (searchParams.get("model_id") !== "model-x") return socket.close(1008, "The model is not valid.");
    if (!contexts.has(contextId)) contexts.set(contextId, { text: "", settings: voice_settings });
    if (contexts.size > 5) return socket.close(1008, "Too many contexts");
    const context = contexts.get(contextId);
    context.text += text;
    if (flush) {
      state.requests.push({ text: context.text.trim(), ...context.settings });
      const sendWord = (word, index) => {
        const chars = [...word];
        const charMs = WORD_MS / word.replace(/\W/g, "").length;
        const charStartTimesMs = chars.map((_, i) => Math.min(WORD_MS, i * charMs));
        const alignment = { chars, charStartTimesMs, charDurationsMs: chars.map(() => charMs) };
        send({ audio: mulawOf(index).toString("base64"), alignment, isFinal: null });
      };
      context.finished = eachWord(state, context.text, sendWord, () => socket.close(1011));
    }
    if (close_context && (await context.finished)) {
      contexts.delete(contextId);
      send({ isFinal: true, audio: null });
    }
  };
}

const speechRequest = z.strictObject({
  model: z.string(),
  voice: z.literal("ada"),
  input: z.string().min(1).max(4096),
  response_format: z.literal("pcm"),
  speed: z.number().min(0.25).max(4).optional(),
  instructions: z.string().optional(),
});

async function openai(state, request, response) {
  const refuse = (status, message) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
  z.literal("POST /audio/speech").parse(`${request.method} ${request.url}`);
  const { authorization } = request.headers;
  state.authorizations.push(authorization);
  if (authorization !== `Bearer ${KEY}`) return refuse(401, `Incorrect key: ${authorization}`);
  const { model, input, speed, instructions } = speechRequest.parse(await json(request));
  if (model !== "model-x") return refuse(404, "The model is not valid.");
  state.requests.push({ text: input, speed, instructions });
  response.writeHead(200, { "content-type": state.contentType }).flushHeaders();
  response.on("close", () => {
    if (!response.writableEnded) state.cancels++;
  });
  const sendWord = async (_, index) => {
    const bytes = Buffer.from(new Int16Array(24 * WORD_MS).fill(32768 * levelOf(index)).buffer);
    // Cut in the middle of a sample.
    response.write(bytes.subarray(0, 1001));
    await delay(1);
    response.write(bytes.subarray(1001));
  };
  if (await eachWord(state, input, sendWord, () => response.destroy())) response.end();
}

/** A breach of the protocol is thrown where nothing catches it, which fails the run. */
export async function standIn(provider: "cartesia" | "elevenlabs" | "openai", faults = {}) {
  const state = {
    ...{ url: "", requests: [], authorizations: [], connections: 0, cancels: 0 },
    ...{ wordDelayMs: 5, dropsAtWord: -1, stallsAtWord: -1, contentType: "audio/pcm", ...faults },
    closeSockets() {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
  const server = createServer((request, response) => void openai(state, request, response));
  server.on("connection", () => state.connections++);
  const keyHeader = provider === "cartesia" ? "x-api-key" : "xi-api-key";
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => req.headers[keyHeader] === KEY });
  sockets.on("connection", (socket, request) => {
    const receive = { cartesia, elevenlabs }[provider](state, socket, request);
    socket.on("message", (data) => void receive(JSON.parse(String(data))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  state.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    state.closeSockets();
    server.close().closeAllConnections();
  });
  return state;
}
