// Loopback recognisers that refuse whatever the documented protocols do not allow. A word is a run of one level.
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { concat, decodeMulaw } from "#audio";
import { deepgramSession } from "../../scripts/deepgram-stand-in.ts";
import { KEY } from "./speech-stand-ins.ts";

const WORDS = "book it for Friday please yes sí vale ajá resérvalo pero no".split(" ");
const levelOf = (index) => 0.53 + index / 32;

export const spoken = (text, wordMs = 256) =>
  concat(text.split(" ").map((word) => new Float32Array(8 * wordMs).fill(levelOf(WORDS.indexOf(word)))));

/** The words of which the audio holds 100 ms or more. */
export function wordsIn(samples, rateHz = 8000) {
  const words = [];
  let run = { word: undefined, length: 0 };
  for (let at = 0; at < samples.length; at += rateHz / 100) {
    const word = WORDS[Math.round((samples[at] - levelOf(0)) * 32)];
    run = { word, length: word === run.word ? run.length + 1 : 1 };
    if (word && run.length === 10) words.push(word);
  }
  return words;
}

function deepgram(state, request, send) {
  const receive = deepgramSession(request.url, send, {
    transcribe: (mulaw) => state.transcribe(decodeMulaw(mulaw), 8000),
    finalEveryMs: state.finalEveryMs,
    onSettings: (settings) => state.settings.push(settings),
    onKeepAlive: () => state.keepAlives++,
  });
  return (data, isBinary) => {
    receive(data, isBinary);
    return isBinary ? decodeMulaw(data) : undefined;
  };
}

const openAiEvent = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("input_audio_buffer.append"), audio: z.base64() }),
  z.strictObject({ type: z.literal("input_audio_buffer.commit") }),
  z.strictObject({
    type: z.literal("session.update"),
    session: z.strictObject({
      type: z.literal("transcription"),
      audio: z.strictObject({
        input: z.strictObject({
          format: z.strictObject({ type: z.literal("audio/pcm"), rate: z.literal(24_000) }),
          turn_detection: z.null(),
          transcription: z.strictObject({
            model: z.string(),
            prompt: z.string(),
            keywords: z.array(z.string().regex(/^[^<>\r\n]+$/)),
            languages: z.array(z.string().regex(/^[a-z]{2,3}$/)),
          }),
        }),
      }),
    }),
  }),
]);

function openai(state, request, send) {
  z.literal("/realtime?intent=transcription").parse(request.url);
  z.undefined().parse(request.headers["openai-beta"]);
  const TRANSCRIPTION = "conversation.item.input_audio_transcription";
  const item = { number: 0, audio: new Float32Array(), words: 0 };
  let withheld;
  send({ type: "session.created" });
  return (data, isBinary) => {
    z.literal(false).parse(isBinary);
    const event = openAiEvent.parse(JSON.parse(data));
    const item_id = `item_${item.number}`;
    if (event.type === "session.update") {
      const { model, prompt, keywords, languages } = event.session.audio.input.transcription;
      state.settings.push({ language: languages[0], terms: keywords, digits: prompt.includes("digits") });
      const error = { message: `No model ${model} for the key ${KEY}.` };
      send(model === "nova-3" ? { type: "session.updated" } : { type: "error", error });
    } else if (event.type === "input_audio_buffer.append") {
      const bytes = Buffer.from(event.audio, "base64");
      const samples = new Float32Array(bytes.length / 2).map((_, i) => bytes.readInt16LE(2 * i) / 32768);
      item.audio = concat([item.audio, samples]);
      for (const word of state.transcribe(item.audio, 24_000).slice(item.words))
        send({ type: `${TRANSCRIPTION}.delta`, item_id, delta: item.words++ ? ` ${word}` : word });
      return samples.filter((_, i) => i % 3 === 0);
    } else {
      z.number().min(2400).parse(item.audio.length);
      send({ type: "input_audio_buffer.committed", item_id, previous_item_id: null });
      const transcript = state.transcribe(item.audio, 24_000).join(" ");
      const completed = { type: `${TRANSCRIPTION}.completed`, item_id, transcript };
      if (state.swapsItems && !withheld) withheld = completed;
      else for (const message of withheld ? [completed, withheld] : [completed]) send(message);
      Object.assign(item, { number: item.number + 1, audio: new Float32Array(), words: 0 });
    }
  };
}

/**
 * A breach of the protocol is thrown where nothing catches it, which fails the run. Each of `faults` befalls one
 * connection, in order, once it has heard the word "for".
 */
export async function recognitionStandIn(provider: "deepgram" | "openai", options = {}) {
  const state = {
    ...{ url: "", settings: [], connections: 0, keepAlives: 0, heardMs: 0, openCount: () => server.clients.size },
    ...{ faults: [], isDown: false, finalEveryMs: 3000, swapsItems: false, transcribe: wordsIn, ...options },
    closeSockets() {
      for (const socket of server.clients) socket.terminate();
    },
  };
  const authorization = `${provider === "deepgram" ? "Token" : "Bearer"} ${KEY}`;
  const verifyClient = ({ req }, answer) =>
    answer(!state.isDown && req.headers.authorization === authorization, state.isDown ? 503 : 401);
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, verifyClient });
  server.on("connection", (socket, request) => {
    state.connections++;
    const fault = state.faults.shift();
    const send = (message) => socket.send(JSON.stringify(message));
    const receive = { deepgram, openai }[provider](state, request, send);
    let heard = new Float32Array();
    socket.on("message", (data, isBinary) => {
      const samples = receive(data, isBinary) ?? new Float32Array();
      state.heardMs += samples.length / 8;
      heard = concat([heard, samples]);
      if (!fault || !wordsIn(heard).includes("for")) return;
      socket.removeAllListeners("message");
      if (fault === "close") socket.close(1000);
      if (fault === "error") socket.close(1011, "NET-0000");
      if (fault === "drop") socket.terminate();
      if (fault === "garble") socket.send("<html>");
    });
  });
  await once(server, "listening");
  state.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    state.closeSockets();
    server.close();
  });
  return state;
}
