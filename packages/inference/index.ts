export { writeAtomically } from "./atomic-file.ts";
export { HEAVY_THREADS, HEAVY_WORKERS } from "./capacity.ts";
export { GraphBuilder } from "./graph-builder.ts";
export { Inference, type InferenceOptions, type RemoteOf } from "./inference.ts";
export { MODELS, type ModelFile, type ModelFiles, type ModelName } from "./manifest.ts";
export { type DownloadProgress, defaultModelsDir } from "./model-store.ts";
export {
  ELEMENT,
  encodeOnnx,
  type OnnxGraph,
  type OnnxModel,
  type OnnxNode,
  type OnnxWeight,
  readOnnx,
} from "./onnx-file.ts";
export {
  type ByteMatrix,
  fastestExactBytes,
  QuantisedGraphBuilder,
  quantise,
  transposed,
  type WeightBytes,
} from "./quantised.ts";
export { type Floats, longs, openDerived, openSession, type Session, type Tensor } from "./session.ts";
