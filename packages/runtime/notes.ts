import type { ToolRequest } from "#core";

/** Gathers what the result of a simulated call must be read with, each thing once. */
export class Notes {
  readonly #texts = new Set<string>();

  /** For a host. */
  readonly reporters = {
    onVoiceFallback: (cause: string) => this.add(`The hosted voice failed, and the embedded one took over: ${cause}`),
    onRecognizerFallback: (cause: string) =>
      this.add(`The hosted recogniser failed, and the embedded one took over: ${cause}`),
    onAssumed: ({ name }: ToolRequest) => this.add(`${name} was not run, and its success was assumed.`),
  };

  get all(): string[] {
    return [...this.#texts];
  }

  add(text: string): void {
    this.#texts.add(text);
  }
}
