import { createHash } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { InferenceSession } from "onnxruntime-node";
import { writeAtomically } from "./atomic-file.ts";
import type { ModelFile } from "./manifest.ts";
import { moduleTexts } from "./module-texts.ts";
import { encodeOnnx, type OnnxModel } from "./onnx-file.ts";

const VERSION: string = createRequire(import.meta.url)("#package").version;

export interface Tensor<Data = Float32Array | BigInt64Array | Int32Array> {
  data: Data;
  dims: readonly number[];
}

export type Floats = Tensor<Float32Array>;

/** A graph that is ready to run, with float outputs. A run blocks its process, so only engines open one. */
export interface Session<Output extends string> {
  run(inputs: Record<string, Tensor>): Promise<Record<Output, Floats>>;
}

/** A graph made from a downloaded one. */
export interface Derivation {
  name: string;
  source: ModelFile;
  /** The URL of the module that holds `build`. A change to it, or to any that it imports, builds the graph again. */
  recipe: string;
  build(sourcePath: string): Promise<OnnxModel>;
}

export function longs(values: readonly number[], dims: readonly number[]): Tensor<BigInt64Array> {
  return { data: BigInt64Array.from(values, BigInt), dims };
}

/** Loaded on demand, which keeps the native library out of the main process. */
const runtime = () => import("onnxruntime-node");

export async function openSession<Output extends string>(
  graph: string | Uint8Array,
  threads: number,
): Promise<Session<Output>> {
  const ort = await runtime();
  const options: InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    // It plans a further block of memory for each shape of input, and ours seldom recur.
    enableMemPattern: false,
    // By default idle threads spin, which takes the cores from the other workers.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  };
  const { InferenceSession: Sessions, Tensor } = ort;
  const session = await (typeof graph === "string" ? Sessions.create(graph, options) : Sessions.create(graph, options));
  return {
    async run(inputs) {
      const feeds = Object.entries(inputs).map(([name, { data, dims }]) => {
        const type = data instanceof Float32Array ? "float32" : data instanceof Int32Array ? "int32" : "int64";
        return [name, new Tensor(type, data, dims)];
      });
      const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
      return Object.fromEntries(outputs.map(([name, { data, dims }]) => [name, { data, dims }])) as Record<
        Output,
        Floats
      >;
    },
  };
}

/** Folds constants, which is most of the time that loading takes. The result suits any processor. */
async function saveSimplified(graph: Uint8Array, path: string): Promise<void> {
  const { InferenceSession: Sessions } = await runtime();
  const session = await Sessions.create(graph, {
    graphOptimizationLevel: "basic",
    optimizedModelFilePath: path,
    intraOpNumThreads: 1,
    logSeverityLevel: 3,
  });
  await session.release();
}

/** Builds the graph once and keeps it beside its source; where that cannot be written to, it builds it each time. */
export async function openDerived<Output extends string>(
  { name, source, recipe, build }: Derivation,
  threads: number,
): Promise<Session<Output>> {
  const key = createHash("sha256")
    .update(`${source.sha256} ${VERSION} ${(await runtime()).env.versions.node}`)
    .update((await moduleTexts(recipe)).join(""))
    .digest("hex");
  const folder = join(dirname(source.path), "derived");
  const fileName = `${name}.${key.slice(0, 16)}.onnx`;
  const path = join(folder, fileName);
  const saved = await openSession<Output>(path, threads).catch(() => undefined);
  if (saved) return saved;

  const graph = await encodeOnnx(await build(source.path));
  try {
    await writeAtomically(path, (partPath) => saveSimplified(graph, partPath));
    const outdated = (await readdir(folder)).filter(
      (entry) => entry.startsWith(`${name}.`) && entry.endsWith(".onnx") && entry !== fileName,
    );
    for (const entry of outdated) await rm(join(folder, entry), { force: true });
    return await openSession(path, threads);
  } catch {
    return openSession(graph, threads);
  }
}
