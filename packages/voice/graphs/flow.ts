import { type OnnxModel, readOnnx, type WeightBytes } from "#inference";
import { CHANNELS } from "../frames.ts";
import { END, LayerBuilder } from "./layers.ts";

const HALF = CHANNELS / 2;
const LAYERS = [0, 1, 2, 3];

/** What one half of the channels says should be taken from the other. */
function shiftOf(g: LayerBuilder, half: string, block: string): string {
  let x = g.convolve(half, `${block}/pre`);
  const skips: string[] = [];
  for (const index of LAYERS) {
    const wide = g.convolve(x, `${block}/enc/in_layers.${index}`, "bytes");
    const gate = g.op("Sigmoid", [g.columns(wide, CHANNELS, END)]);
    const gated = g.op("Mul", [g.op("Tanh", [g.columns(wide, 0, CHANNELS)]), gate]);
    const both = g.convolve(gated, `${block}/enc/res_skip_layers.${index}`, "bytes");
    skips.push(g.columns(both, -CHANNELS, END));
    if (index < LAYERS.length - 1) x = g.op("Add", [x, g.columns(both, 0, CHANNELS)]);
  }
  return g.convolve(g.op("Sum", skips), `${block}/post`);
}

/**
 * From `prior`, which is frames drawn from the ids' distributions, to the vocoder's `latent`. Both are [frames, channels].
 * The inner layers are in 8 bits. That moves the latent far less than the random draw of the prior does.
 */
export async function buildFlow(path: string, bytes: WeightBytes): Promise<OnnxModel> {
  const g = new LayerBuilder((await readOnnx(path)).graph, bytes);
  let x = g.input("prior");
  g.countSteps(x);
  for (const index of [6, 4, 2, 0]) {
    const [kept, changed] = [g.columns(x, -1, HALF - 1, -1), g.columns(x, HALF - 1, -END, -1)];
    x = g.op("Concat", [kept, g.op("Sub", [changed, shiftOf(g, kept, `/flow/flows.${index}`)])], { axis: 1 });
  }
  g.output("latent", x);
  return g.finish();
}
