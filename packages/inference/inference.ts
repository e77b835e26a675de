import { resolve } from "node:path";
import { MODELS, type ModelFile, type ModelFiles, type ModelName } from "./manifest.ts";
import { type DownloadProgress, defaultModelsDir, obtainModel } from "./model-store.ts";
import { type JobOptions, Pool, type PoolOptions } from "./pool.ts";
import type { Engine, Instance, Jobs } from "./protocol.ts";

export interface InferenceOptions {
  /** Where models are kept. The default is `sealine/models` in the user's cache folder. */
  modelsDir?: string;
  /** Where they come from. The default is `HF_ENDPOINT`, or else huggingface.co. */
  hubUrl?: string;
  onProgress?: (progress: DownloadProgress) => void;
  onRestart?: (worker: string, cause: string) => void;
}

/** The main process's handle on an engine that is loaded in workers. */
export interface Remote<J extends Jobs> {
  /** Rejects as soon as the signal aborts. */
  run<Name extends keyof J & string>(
    job: Name,
    input: Parameters<J[Name]>[0],
    options: JobOptions,
  ): Promise<Awaited<ReturnType<J[Name]>>>;
}

export type RemoteOf<E extends Engine> = Remote<Awaited<ReturnType<E["load"]>>>;

/** Shares one attempt among all who ask, and forgets it if it fails. */
function once<T>(attempts: Map<string, Promise<T>>, key: string, attempt: () => Promise<T>): Promise<T> {
  const known = attempts.get(key);
  if (known !== undefined) return known;
  const started = attempt();
  attempts.set(key, started);
  started.catch(() => attempts.delete(key));
  return started;
}

/** The models and worker processes that all calls share. */
export class Inference {
  readonly modelsDir: string;
  readonly #options: InferenceOptions;
  readonly #closing = new AbortController();
  readonly #pools = new Map<string, Pool>();
  readonly #files = new Map<string, Promise<Record<string, ModelFile>>>();
  readonly #instances = new Map<string, Promise<Instance>>();
  #nextInstanceId = 0;

  constructor(options: InferenceOptions = {}) {
    this.#options = options;
    this.modelsDir = resolve(options.modelsDir ?? defaultModelsDir());
  }

  /** The checked files of a model in the manifest, downloaded if need be. */
  async files<Name extends ModelName>(name: Name): Promise<ModelFiles<Name>> {
    const files = await once(this.#files, name, () =>
      obtainModel(name, MODELS[name], {
        modelsDir: this.modelsDir,
        hubUrl: this.#options.hubUrl ?? (process.env.HF_ENDPOINT || "https://huggingface.co"),
        signal: this.#closing.signal,
        onProgress: this.#options.onProgress,
      }),
    );
    return files as ModelFiles<Name>;
  }

  /** Calls `load(config)` of `module` in a worker. The module is a specifier, such as `#built/voice/piper-engine`. */
  async load<E extends Engine>(
    module: string,
    config: Parameters<E["load"]>[0],
    poolOptions: PoolOptions,
  ): Promise<RemoteOf<E>> {
    this.#closing.signal.throwIfAborted();
    const { name } = poolOptions;
    const pool = this.#pools.get(name) ?? new Pool(poolOptions, (cause) => this.#options.onRestart?.(name, cause));
    this.#pools.set(name, pool);
    const instance = await once(this.#instances, JSON.stringify([name, module, config]), async () => {
      const fresh = { id: this.#nextInstanceId++, module, config };
      await pool.load(fresh);
      return fresh;
    });
    const run = (job: string, input: unknown, options: JobOptions) =>
      pool.run({ instance, job: { name: job, input } }, options);
    return { run } as RemoteOf<E>;
  }

  /** How hard each pool of workers is pressed. */
  strain(): ({ name: string } & Pool["strain"])[] {
    return [...this.#pools].map(([name, pool]) => ({ name, ...pool.strain }));
  }

  workerPids(): number[] {
    return [...this.#pools.values()].flatMap((pool) => pool.pids());
  }

  /** Ends the workers and any downloads. Unfinished jobs are rejected. */
  async close(): Promise<void> {
    const reason = new Error("The models have been closed.");
    this.#closing.abort(reason);
    await Promise.all([
      Promise.allSettled(this.#files.values()),
      ...[...this.#pools.values()].map((pool) => pool.close(reason)),
    ]);
  }
}
