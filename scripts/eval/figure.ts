import type { Speech } from "#runtime";

/** One line of the report. */
export interface Figure {
  what: string;
  /** The figure with its counts, such as "9.4% (58 of 615)". */
  measured: string;
  target?: string;
  met?: boolean;
}

export interface Evaluation {
  /** The folder that holds calls/, spelling/ and the other sets. */
  corpus: string;
  speech: Speech;
  progress(done: number, total: number): void;
  /** For a line about one recording. It is printed only with --show. */
  show(line: string): void;
}

export type Evaluate = (evaluation: Evaluation) => Promise<Figure[]>;

export function share(count: number, total: number): string {
  return `${((100 * count) / total).toFixed(1)}% (${count} of ${total})`;
}
