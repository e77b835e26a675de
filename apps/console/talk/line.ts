import { api } from "../ui/index.ts";
import type { FromHandset, ToHandset } from "./handset.ts";
import handsetUrl from "./handset.ts?worker&url";

/** What a WebSocket closes with when either side simply hangs up. */
const NO_STATUS = 1005;
const MEDIA_FORMAT = { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 };

const MICROPHONE_PROBLEMS: Record<string, string> = {
  NotAllowedError: "This page may not use the microphone. Allow it in the browser's settings for this site.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Is another program using it?",
};

export interface BrowserLine {
  callId: string;
  press(key: string): void;
  mute(isMuted: boolean): void;
  hangUp(): void;
}

interface Dialling {
  agent: string;
  record: boolean;
  /** Hangs up, even while the call is being made. */
  signal: AbortSignal;
  onLevels(levels: { caller: number; agent: number }): void;
  /** `fault` is given if the line broke. */
  onEnd(fault?: string): void;
}

function openMicrophone(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error("A browser gives the microphone only to a page on localhost or on https.");
  // Without echo cancellation, loudspeakers would have the agent talking to itself.
  return navigator.mediaDevices
    .getUserMedia({ audio: { echoCancellation: true, noiseSuppression: false } })
    .catch((error: Error) => Promise.reject(new Error(MICROPHONE_PROBLEMS[error.name] ?? error.message)));
}

function toHandset(message: string): ToHandset {
  const { event, media, mark } = JSON.parse(message);
  if (event === "media") return Uint8Array.from(atob(media.payload), (byte) => byte.charCodeAt(0));
  return event === "mark" ? mark.name : null;
}

/** Connects the microphone and the loudspeaker to an agent. */
export async function dial({ agent, record, signal, onLevels, onEnd }: Dialling): Promise<BrowserLine> {
  const microphone = await openMicrophone();
  const context = new AudioContext();
  function release(): void {
    for (const track of microphone.getTracks()) track.stop();
    void context.close();
  }

  try {
    await Promise.all([context.audioWorklet.addModule(handsetUrl), context.resume()]);
    const mono = { channelCount: 1, channelCountMode: "explicit", outputChannelCount: [1] as number[] } as const;
    const handset = new AudioWorkletNode(context, "handset", mono);
    context.createMediaStreamSource(microphone).connect(handset).connect(context.destination);
    const { callId, stream } = await api<{ callId: string; stream: string }>("/talk", {
      body: { agent, record },
      signal,
    });

    const socket = new WebSocket(new URL(`.${stream}`, location.href).href.replace(/^http/, "ws"));
    const send = (event: string, fields?: object) =>
      socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ event, ...fields }));
    // A mark has been heard only once it has left the loudspeaker.
    const mark = (name: string) => setTimeout(() => send("mark", { mark: { name } }), context.outputLatency * 1000);
    socket.onopen = () => send("start", { start: { callSid: callId, streamSid: callId, mediaFormat: MEDIA_FORMAT } });
    socket.onmessage = ({ data }) => handset.port.postMessage(toHandset(data));
    socket.onclose = ({ code, reason }) => {
      release();
      onEnd(code === NO_STATUS ? undefined : reason || "The connection to the server was lost.");
    };
    handset.port.onmessage = ({ data }: MessageEvent<FromHandset>) => {
      if (typeof data === "string") return mark(data);
      onLevels(data.levels);
      return send("media", { media: { payload: btoa(String.fromCharCode(...data.frame)) } });
    };
    signal.addEventListener("abort", () => socket.close());

    return {
      callId,
      press: (digit) => send("dtmf", { dtmf: { digit } }),
      mute(isMuted) {
        for (const track of microphone.getTracks()) track.enabled = !isMuted;
      },
      hangUp: () => socket.close(),
    };
  } catch (error) {
    release();
    throw error;
  }
}
