import { ELEMENT } from "#inference";
import { CHANNELS } from "../frames.ts";
import { END, type LayerBuilder } from "./layers.ts";

/** A spline has this many bins between minus and plus `BOUND`, and changes nothing outside them. */
const BINS = 10;
const BOUND = 5;
/** The least share of a bin in a spline's width or height, and the least slope. */
const LEAST = 1e-3;

/** Three convolutions of each channel by itself, ever wider, each followed by one across the channels. */
function separableLayers(g: LayerBuilder, input: string, block: string): string {
  return [1, 3, 9].reduce((x, dilation, index) => {
    const layer = (name: string) => `${block}/convs/${name}.${index}`;
    const activate = (y: string, norm: string) => g.op("contrib.Gelu", [g.normalise(y, layer(norm))]);
    const { values, dims } = g.matrix(layer("convs_sep"));
    const taps = g.op("Mul", [g.around(x, 3, dilation), g.constant(values, dims)]);
    const sum = g.op("ReduceSum", [taps, g.indices(1)], { keepdims: 0 });
    const alone = activate(g.op("Add", [sum, g.weight(`${layer("convs_sep")}/Conv`, 1)]), "norms_1");
    return g.op("Add", [x, activate(g.convolve(alone, layer("convs_1x1")), "norms_2")]);
  }, input);
}

/** The edges of the bins along one axis, from a score for the size of each. */
function edgesOf(g: LayerBuilder, scores: string): string {
  const shares = g.op("Softmax", [g.op("Mul", [scores, g.scalar(CHANNELS ** -0.5)])]);
  const sumOfEarlier = Float32Array.from({ length: BINS * (BINS + 1) }, (_, i) =>
    Math.floor(i / (BINS + 1)) < i % (BINS + 1) ? 2 * BOUND * (1 - BINS * LEAST) : 0,
  );
  const least = Float32Array.from({ length: BINS + 1 }, (_, edge) => BOUND * (2 * LEAST * edge - 1));
  return g.op("Gemm", [shares, g.constant(sumOfEarlier, [BINS, BINS + 1]), g.constant(least)]);
}

/** The inverse of a rational quadratic spline (Durkan and others, Neural Spline Flows, 2019), with a shape for each row. */
function invertSpline(g: LayerBuilder, y: string, shape: string): string {
  const binary = (op: string) => (a: string, b: string) => g.op(op, [a, b]);
  const [add, sub, mul, div] = [binary("Add"), binary("Sub"), binary("Mul"), binary("Div")];
  const xs = edgesOf(g, g.columns(shape, 0, BINS));
  const ys = edgesOf(g, g.columns(shape, BINS, 2 * BINS));
  const innerSlopes = add(g.op("Softplus", [g.columns(shape, 2 * BINS, END)]), g.scalar(LEAST));
  const slopes = g.op("Pad", [innerSlopes, g.indices(0, 1, 0, 1), g.scalar(1)]);

  const bounded = g.op("Clip", [y, g.scalar(-BOUND), g.scalar(BOUND)]);
  const passed = g.op("Cast", [g.op("GreaterOrEqual", [bounded, g.columns(ys, 1, BINS)])], { to: ELEMENT.int64 });
  const bin = g.op("ReduceSum", [passed, g.indices(1)]);
  const nextBin = add(bin, g.indices(1));
  const atStart = (table: string) => g.op("GatherElements", [table, bin], { axis: 1 });
  const atEnd = (table: string) => g.op("GatherElements", [table, nextBin], { axis: 1 });
  const [left, bottom, slope] = [atStart(xs), atStart(ys), atStart(slopes)];
  const [width, height] = [sub(atEnd(xs), left), sub(atEnd(ys), bottom)];

  // How far into the bin the answer lies is a root of a·t² + b·t - c.
  const meanSlope = div(height, width);
  const rise = sub(bounded, bottom);
  const bend = mul(rise, sub(add(slope, atEnd(slopes)), add(meanSlope, meanSlope)));
  const a = add(bend, mul(height, sub(meanSlope, slope)));
  const b = sub(mul(height, slope), bend);
  const c = mul(meanSlope, rise);
  const root = g.op("Sqrt", [add(mul(b, b), mul(mul(a, c), g.scalar(4)))]);
  return add(add(left, mul(width, div(add(c, c), add(b, root)))), sub(y, bounded));
}

/** The stochastic duration predictor: from the encoded ids and two columns of noise to lengths in frames. */
export function predictLengths(g: LayerBuilder, encoded: string, noise: string): string {
  const text = g.convolve(separableLayers(g, g.convolve(encoded, "/dp/pre"), "/dp"), "/dp/proj");
  let [changed, kept] = [g.columns(noise, 0, 1), g.columns(noise, 1, 2)];
  for (const block of ["/dp/flows.7", "/dp/flows.5", "/dp/flows.3"]) {
    const hidden = separableLayers(g, g.op("Add", [g.convolve(kept, `${block}/pre`), text]), block);
    [changed, kept] = [kept, invertSpline(g, changed, g.convolve(hidden, `${block}/proj`))];
  }
  const [shift = 0] = g.published("/dp/flows.0/Sub").values;
  const [logScale = 0] = g.published("/dp/flows.0/Exp").values;
  return g.op("Exp", [g.op("Mul", [g.op("Sub", [kept, g.scalar(shift)]), g.scalar(Math.exp(logScale))])]);
}
