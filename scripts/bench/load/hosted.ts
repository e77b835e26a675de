import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { concat, encodeMulaw } from "#audio";
import { SAMPLES_PER_MS } from "#core";
import { FRAME_SAMPLES, framesOf, isAudible } from "#simulator";
import { cartesiaSession } from "../../cartesia-stand-in.ts";
import { deepgramSession } from "../../deepgram-stand-in.ts";
import type { RecordedTurn } from "../../recordings.ts";
import { AGENT } from "../servers.ts";

/** How long each service takes to answer. */
const LATENCY_MS = 100;
const WORD_SAMPLES = 300 * SAMPLES_PER_MS;
/** The voice makes words at ten times the speed of speech. */
const WORD_GAP_MS = 30;
const SNIPPET = 64;

const keyAt = (mulaw: Buffer, at: number) => (mulaw.readInt32LE(at) ^ Math.imul(mulaw.readInt32LE(at + 4), 31)) >> 1;

/**
 * A recogniser that knows the recordings. It finds where audio comes from by a snippet of it, and gives the words of that
 * stretch, which it takes to be spread evenly over the turn's audible frames.
 */
function recordedWords(turns: readonly RecordedTurn[]): (mulaw: Buffer) => string[] {
  const places = new Map<number, { at: number; audio: Buffer; words: { word: string; at: number }[] }>();
  for (const turn of turns) {
    const audio = Buffer.from(encodeMulaw(turn.samples));
    const audible = framesOf(turn.samples).flatMap((frame, i) => (isAudible(frame) ? [i * FRAME_SAMPLES] : []));
    const words = turn.words
      .split(" ")
      .map((word, i, all) => ({ word, at: audible[Math.floor(((i + 0.5) / all.length) * audible.length)] ?? 0 }));
    for (const at of audible) if (at + SNIPPET <= audio.length) places.set(keyAt(audio, at), { at, audio, words });
  }
  return (mulaw) => {
    for (let from = 0; from + SNIPPET <= mulaw.length; from++) {
      const place = places.get(keyAt(mulaw, from));
      if (place?.audio.compare(mulaw, from, from + SNIPPET, place.at, place.at + SNIPPET) !== 0) continue;
      const start = place.at - from;
      return place.words.filter(({ at }) => at >= start && at < start + mulaw.length).map(({ word }) => word);
    }
    return [];
  };
}

/** The callers' speech played backwards, which costs an echo canceller as much as any voice, and is no caller's echo. */
function babble(turns: readonly RecordedTurn[]): () => Buffer {
  const speech = concat(turns.flatMap(({ samples }) => framesOf(samples).filter(isAudible))).reverse();
  const audio = Buffer.from(encodeMulaw(speech));
  let spoken = 0;
  return () => {
    const at = (spoken++ % Math.floor(audio.length / WORD_SAMPLES)) * WORD_SAMPLES;
    return audio.subarray(at, at + WORD_SAMPLES);
  };
}

/** Stand-ins for Deepgram and Cartesia, and the benchmark's agent set to use them, in a new folder. */
export async function startHostedSpeech(turns: readonly RecordedTurn[], agent: string) {
  const [transcribe, nextWord] = [recordedWords(turns), babble(turns)];
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket, request) => {
    const send = (message: object) => socket.send(JSON.stringify(message));
    if (request.url?.startsWith("/v1/listen")) {
      const sendLater = (message: object) => setTimeout(send, LATENCY_MS, message);
      socket.on("message", deepgramSession(request.url, sendLater, { transcribe, finalEveryMs: 3000 }));
      return;
    }
    const receive = cartesiaSession(request, send, {
      async speak({ transcript }, sendWord) {
        for (const [index, word] of transcript.trim().split(" ").entries()) {
          await delay(index === 0 ? LATENCY_MS : WORD_GAP_MS);
          sendWord(word, nextWord());
        }
        return true;
      },
    });
    socket.on("message", (data) => void receive(JSON.parse(String(data))));
  });
  await once(server, "listening");

  const address = `url: "ws://127.0.0.1:${(server.address() as AddressInfo).port}", keyEnv: OPENAI_API_KEY`;
  const settings = `recognizer: { provider: deepgram, model: nova-3, ${address} }
voice: { provider: cartesia, id: ada, model: model-x, ${address} }`;
  await mkdir(agent);
  const embedded = await readFile(join(AGENT, "agent.md"), "utf8");
  await writeFile(join(agent, "agent.md"), embedded.replace("---", `---\n${settings}`));
  return server;
}
