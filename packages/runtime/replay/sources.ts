import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { z } from "zod";
import { entriesOf, FileError, type Located, readYaml } from "#agent";
import { type CallEvent, causeOf } from "#core";
import { scenarioSchema } from "#simulator";
import type { Store } from "#store";
import { readRecording } from "../records/recording.ts";
import { taskSchema } from "./task.ts";

const AUDIO = /\.(?:wav|flac|mp3)$/i;

const seconds = z.number().min(0);

const span = z
  .tuple([seconds, seconds], 'each item of "farSide" is a start and an end in seconds, as in [4.5, 9].')
  .refine(([start, end]) => start < end, 'an item of "farSide" must end after it starts.')
  .transform(([start, end]) => ({ startMs: start * 1000, endMs: end * 1000 }));

const sidecarSchema = scenarioSchema.pick({ now: true, from: true, vars: true, tools: true, expect: true }).extend({
  task: taskSchema.optional(),
  channel: z.coerce.number().int().min(0).optional(),
  farSide: z.union([z.enum(["first", "second"]), z.array(span)]).optional(),
});

/** What a file beside a recording says about it. */
export type Sidecar = Located<z.infer<typeof sidecarSchema>>;

/** A JSON file is often another program's, so keys that mean nothing here are passed over. */
export async function sidecarOf(recording: string): Promise<Sidecar | undefined> {
  const stem = recording.replace(/\.[^./\\]*$/, "");
  const file = [".yaml", ".yml", ".json"]
    .flatMap((ending) => [stem + ending, stem + ending.toUpperCase()])
    .find(existsSync);
  if (!file) return undefined;
  return readYaml(file, /json$/i.test(file) ? z.object(sidecarSchema.shape) : sidecarSchema);
}

/** Each path is an audio file, or a folder of them. */
async function recordingsIn(paths: readonly string[]): Promise<string[]> {
  const filesAt = async (path: string) => {
    if (!existsSync(path)) throw new FileError([`${path}: no such file or folder.`]);
    if (!(await stat(path)).isDirectory()) return [path];
    const files = (await entriesOf(path)).filter((file) => AUDIO.test(file));
    if (files.length === 0) throw new FileError([`${path}: there are no WAV, FLAC or MP3 files here.`]);
    return files;
  };
  return (await Promise.all(paths.map(filesAt))).flat();
}

export interface StoredCall {
  id: string;
  log: readonly CallEvent[];
  simulated: boolean;
  /** The far side's channel and the agent's, if the call was recorded. */
  recording(): Promise<Float32Array[] | undefined>;
}

/** An audio file's path, or a stored call. */
export type Source = string | StoredCall;

/** Each of `given` is a file, a folder or the id of a stored call. `openStore` is called only for an id. */
export async function sourcesOf(given: readonly string[], openStore: () => Promise<Store>): Promise<Source[]> {
  const sourcesAt = async (name: string): Promise<Source[]> => {
    if (existsSync(name) || !/^\w+$/.test(name)) return recordingsIn([name]);
    const store = await openStore().catch((error: unknown) => {
      throw new Error(`There is no file or folder ${name}, and no such call. ${causeOf(error)}`);
    });
    const [call, log] = await Promise.all([store.call(name), store.log(name)]);
    if (!call) throw new Error(`There is no file, folder or stored call ${name}. "sealine calls" lists the calls.`);
    return [{ id: name, log, simulated: call.simulated, recording: () => readRecording(store, name) }];
  };
  return (await Promise.all(given.map(sourcesAt))).flat();
}
