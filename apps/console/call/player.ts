import { useCallback, useEffect, useRef, useState } from "react";
import { urlWithPass } from "../ui/index.ts";

/** What keeps time. An audio element is one. */
type Transport = Pick<HTMLAudioElement, "currentTime" | "playbackRate" | "ended" | "play" | "pause">;

/** Keeps time for a call that has no recording. */
function stopwatch(rate: number, fromMs: number): Transport {
  const startMs = performance.now();
  return {
    get currentTime() {
      return (fromMs + (performance.now() - startMs) * rate) / 1000;
    },
    playbackRate: rate,
    ended: false,
    play: async () => {},
    pause() {},
  };
}

export interface Player {
  atMs: number;
  isPlaying: boolean;
  rate: number;
  error?: unknown;
  seek(atMs: number): void;
  toggle(): void;
  setRate(rate: number): void;
}

export function usePlayer(audioPath: string | undefined, endMs: number, startMs: number): Player {
  const [atMs, setAtMs] = useState(Math.max(0, Math.min(endMs, startMs)));
  const [isPlaying, setPlaying] = useState(false);
  const [rate, setRate] = useState(1);
  const [error, setError] = useState<unknown>();
  const [seeks, setSeeks] = useState(0);
  const latest = useRef({ atMs, endMs });
  latest.current = { atMs, endMs };
  const loaded = useRef<{ audio: HTMLAudioElement; endMs: number }>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each seek starts playback anew
  useEffect(() => {
    if (!isPlaying) return undefined;
    let [frame, isStopped] = [0, false];
    let transport: Transport | undefined;

    async function recording(path: string): Promise<HTMLAudioElement> {
      // A live call's recording has grown since it was last loaded.
      const { endMs } = latest.current;
      if (loaded.current?.endMs !== endMs) loaded.current = { audio: new Audio(await urlWithPass(path)), endMs };
      const { audio } = loaded.current;
      // If it breaks off, as it does when its pass runs out, playback starts again with a new one.
      audio.onerror = () => {
        loaded.current = undefined;
        if (audio.played.length > 0) setSeeks((count) => count + 1);
      };
      return Object.assign(audio, { currentTime: latest.current.atMs / 1000, playbackRate: rate });
    }

    function tick(): void {
      if (!transport || isStopped) return;
      const nowMs = Math.min(transport.currentTime * 1000, latest.current.endMs);
      setAtMs(transport.ended ? latest.current.endMs : nowMs);
      if (transport.ended || nowMs === latest.current.endMs) setPlaying(false);
      else frame = requestAnimationFrame(tick);
    }

    async function start(): Promise<void> {
      const made = audioPath ? await recording(audioPath) : stopwatch(rate, latest.current.atMs);
      if (isStopped) return;
      transport = made;
      await transport.play();
      setError(undefined);
      tick();
    }

    start().catch((cause: Error) => {
      if (isStopped) return;
      setError(`The recording cannot be played. ${cause.message}`);
      setPlaying(false);
    });
    return () => {
      isStopped = true;
      cancelAnimationFrame(frame);
      transport?.pause();
    };
  }, [isPlaying, audioPath, rate, seeks]);

  const seek = useCallback((toMs: number) => {
    setAtMs(Math.max(0, Math.min(latest.current.endMs, toMs)));
    setSeeks((count) => count + 1);
  }, []);

  function toggle(): void {
    if (!isPlaying && atMs >= endMs) setAtMs(0);
    setPlaying(!isPlaying);
  }

  return { atMs, isPlaying, rate, error, seek, toggle, setRate };
}
