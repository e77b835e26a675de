export * from "./echo/index.ts";
export * from "./head.ts";
export { perceptionOf } from "./listener.ts";
export { clipRecognizer } from "./recognition/clip-recognizer.ts";
export * from "./recognition/fallback.ts";
export { loadTranscriber } from "./recognition/moonshine.ts";
export { loadVoiceDetector } from "./silero.ts";
export * from "./sounds/index.ts";
export * from "./turns/index.ts";
