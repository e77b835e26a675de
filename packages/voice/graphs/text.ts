import { type OnnxModel, readOnnx } from "#inference";
import { CHANNELS } from "../frames.ts";
import { LayerBuilder } from "./layers.ts";
import { predictLengths } from "./lengths.ts";

const LAYERS = [0, 1, 2, 3, 4, 5];
const HEADS = 2;
const HEAD_WIDTH = CHANNELS / HEADS;
/** Attention knows how far apart two ids are up to this distance. */
const REACH = 4;
const DISTANCES = 2 * REACH + 1;

/** Where to look things up by the distance between two ids, for each head and id. */
interface Distances {
  /** For every other id, its column in a table by distance that has a further column at each end. */
  ofAll: string;
  /** The ids within reach, in a row that is padded by the reach. */
  near: string;
}

function distancesOf(g: LayerBuilder, steps: string): Distances {
  const apart = g.op("Add", [g.op("Sub", [g.op("Transpose", [steps]), steps]), g.indices(REACH + 1)]);
  const bounded = g.op("Min", [g.op("Max", [apart, g.indices(0)]), g.indices(DISTANCES + 1)]);
  const forHeads = (x: string) => g.op("Expand", [x, g.indices(HEADS, 1, 1)]);
  return { ofAll: forHeads(bounded), near: forHeads(g.neighbours(DISTANCES)) };
}

function attend(g: LayerBuilder, x: string, layer: string, { ofAll, near }: Distances): string {
  const byHead = (name: string, perm: number[]) =>
    g.op("Transpose", [g.reshape(g.convolve(x, `${layer}/conv_${name}`), -1, HEADS, HEAD_WIDTH)], { perm });
  const queries = g.op("Mul", [byHead("q", [1, 0, 2]), g.scalar(HEAD_WIDTH ** -0.5)]);
  const distanceKeys = g.op("Pad", [g.weight(`${layer}/Pad`), g.indices(0, 1, 0, 0, 1, 0)]);
  const byDistance = g.op("MatMul", [queries, g.op("Transpose", [distanceKeys], { perm: [0, 2, 1] })]);
  const scores = g.op("Add", [
    g.op("MatMul", [queries, byHead("k", [1, 2, 0])]),
    g.op("GatherElements", [byDistance, ofAll], { axis: 2 }),
  ]);
  const shares = g.op("Softmax", [scores]);
  const padded = g.op("Pad", [shares, g.indices(0, 0, REACH, 0, 0, REACH)]);
  const mixed = g.op("Add", [
    g.op("MatMul", [shares, byHead("v", [1, 0, 2])]),
    g.op("MatMul", [g.op("GatherElements", [padded, near], { axis: 2 }), g.weight(`${layer}/Pad_5`)]),
  ]);
  return g.convolve(g.op("Flatten", [g.op("Transpose", [mixed], { perm: [1, 0, 2] })]), `${layer}/conv_o`);
}

/**
 * From `ids` [count] and `lengthNoise` [2, count] to each id's length in frames and the distribution of its frames:
 * `lengths` [count, 1], and `means` and `deviations` [count, channels].
 * It stays in floats, since a length that is rounded the other way makes another take of the whole phrase.
 */
export async function buildText(path: string): Promise<OnnxModel> {
  const g = new LayerBuilder((await readOnnx(path)).graph);
  const ids = g.input("ids", "int64");
  const distances = distancesOf(g, g.countSteps(ids));
  let x = g.op("Mul", [g.op("Gather", [g.weight("/enc_p/emb/Gather"), ids]), g.scalar(Math.sqrt(CHANNELS))]);
  for (const index of LAYERS) {
    const layer = (name: string) => `/enc_p/encoder/${name}.${index}`;
    x = g.normalise(g.op("Add", [x, attend(g, x, layer("attn_layers"), distances)]), layer("norm_layers_1"));
    const wide = g.op("Relu", [g.convolve(x, `${layer("ffn_layers")}/conv_1`)]);
    x = g.normalise(g.op("Add", [x, g.convolve(wide, `${layer("ffn_layers")}/conv_2`)]), layer("norm_layers_2"));
  }
  const distribution = g.convolve(x, "/enc_p/proj");
  g.output("means", g.columns(distribution, 0, CHANNELS));
  g.output("deviations", g.op("Exp", [g.columns(distribution, CHANNELS, 2 * CHANNELS)]));
  g.output("lengths", predictLengths(g, x, g.op("Transpose", [g.input("lengthNoise")])));
  return g.finish();
}
