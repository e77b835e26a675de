import { availableParallelism } from "node:os";
import {
  asJobs,
  type Clock,
  type Embedder,
  LINE_RATE_HZ,
  type Perception,
  type Recognizer,
  type Synthesizer,
  type Transcriber,
  VirtualClock,
  type VoiceStream,
} from "#core";
import { type DownloadProgress, Inference, type InferenceOptions } from "#inference";
import {
  Crowd,
  clipRecognizer,
  DEFAULT_TURN_LIMITS,
  loadTranscriber,
  loadVoiceDetector,
  perceptionOf,
  Ration,
  type Summarise,
  type TurnLimits,
  withoutEcho,
} from "#perception";
import { loadEmbedder } from "#search";
import { DEFAULT_VOICE, loadVoice } from "#voice";
import { type IndexingProgress, type Library, type LibraryOptions, loadLibrary } from "./knowledge/library.ts";

/** Encoding this much audio takes the same time whatever it holds. */
const YARDSTICK = { samples: 2 * LINE_RATE_HZ, processorMs: 20, tries: 3, withinMs: 1000 };

/** The models that calls use, each with its work made known to the call's clock. */
export interface Speech {
  /** `choose` may put another recogniser in the place of the embedded one. */
  perception(
    clock: Clock,
    limits?: Partial<TurnLimits>,
    choose?: (embedded: Recognizer) => Promise<Recognizer>,
  ): Promise<Perception>;
  voice(clock: Clock, name?: string): Promise<Synthesizer>;
  embedder(clock: Clock): Promise<Embedder>;
  library(): Promise<Library>;
}

export interface SpeechOptions extends InferenceOptions, LibraryOptions {
  /** Of what makes a first start slow: downloading models, and indexing documents. */
  onProgress?(progress: DownloadProgress | IndexingProgress): void;
}

/** The embedded models. Each is downloaded and loaded on first use, and then shared. */
export class EmbeddedSpeech implements Speech {
  readonly inference: Inference;
  readonly #loaded = new Map<string, Promise<unknown>>();
  readonly #crowd = new Crowd(availableParallelism());
  readonly #ration = new Ration(availableParallelism());

  constructor(private readonly options: SpeechOptions = {}) {
    this.inference = new Inference(options);
  }

  async perception(
    clock: Clock,
    limits: Partial<TurnLimits> = {},
    choose = async (embedded: Recognizer) => embedded,
  ): Promise<Perception> {
    const [detector, transcriber] = await Promise.all([
      this.#once("detector", loadVoiceDetector),
      this.#once("transcriber", loadTranscriber),
    ]);
    const open = (): VoiceStream => {
      const stream = detector.open();
      return { score: (window, upcoming) => clock.job(stream.score(window, upcoming)), close: () => stream.close() };
    };
    const jobs: Transcriber = {
      transcribe: (clip, options) => clock.job(transcriber.transcribe(clip, options)),
      summarise: (clip, options) => clock.job(transcriber.summarise(clip, options)),
    };
    // A job takes no time on a virtual clock, so effort can neither buy speed nor cost any.
    const isVirtual = clock instanceof VirtualClock;
    const embedded = clipRecognizer(jobs, isVirtual ? undefined : this.#crowd);
    const summarise: Summarise = async (clip, options) =>
      isVirtual || this.#ration.take(clip.length, performance.eventLoopUtilization().idle)
        ? jobs.summarise(clip, options)
        : undefined;
    const parts = { detector: { open }, recognizer: await choose(embedded), summarise };
    return withoutEcho(perceptionOf(parts, { ...DEFAULT_TURN_LIMITS, ...limits }));
  }

  async voice(clock: Clock, name: string = DEFAULT_VOICE): Promise<Synthesizer> {
    const voice = await this.#once(`voice ${name}`, (inference) => loadVoice(inference, name));
    return { speak: (text, options) => asJobs(clock, voice.speak(text, options)) };
  }

  async embedder(clock: Clock): Promise<Embedder> {
    const embedder = await this.#once("embedder", loadEmbedder);
    return { embed: (texts, context) => clock.job(embedder.embed(texts, context)) };
  }

  library(): Promise<Library> {
    return this.#once("library", (inference) => loadLibrary(inference, this.options));
  }

  /** How fast this machine runs the models, where a recent server with AVX-512 has 1. */
  async speed(): Promise<number> {
    const transcriber = await this.#once("transcriber", loadTranscriber);
    const usedMs = () => this.inference.strain().find(({ name }) => name === "recognition")?.processorMs ?? 0;
    let leastMs = Infinity;
    for (let tries = 0; tries < YARDSTICK.tries; tries++) {
      const beforeMs = usedMs();
      const options = { withinMs: YARDSTICK.withinMs, signal: new AbortController().signal };
      await transcriber.summarise(new Float32Array(YARDSTICK.samples), options);
      leastMs = Math.min(leastMs, usedMs() - beforeMs);
    }
    return YARDSTICK.processorMs / leastMs;
  }

  close(): Promise<void> {
    return this.inference.close();
  }

  #once<Model>(key: string, load: (inference: Inference) => Promise<Model>): Promise<Model> {
    if (!this.#loaded.has(key)) this.#loaded.set(key, load(this.inference));
    return this.#loaded.get(key) as Promise<Model>;
  }
}
