declare module "@echogarden/espeak-ng-emscripten" {
  interface Speaker {
    set_voice(name: string): void;
    /** Points to a C string in the heap, which the caller frees. */
    convert_to_phonemes(text: string, asIpa: boolean): { ptr: number };
  }

  export default function load(): Promise<{
    eSpeakNGWorker: new () => Speaker;
    HEAPU8: Uint8Array;
    _free(pointer: number): void;
  }>;
}
