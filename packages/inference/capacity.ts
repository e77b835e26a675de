import { availableParallelism } from "node:os";

const cores = availableParallelism();

/** Models this small gain little from more than two threads, so further cores go to further workers. */
export const HEAVY_THREADS = Math.min(2, cores);

/** For recognition and for synthesis, each. A worker holds its own copy of the weights. More of them starve the event loop. */
export const HEAVY_WORKERS = Math.max(1, Math.min(8, Math.floor(cores / 2)));
