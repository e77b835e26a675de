import fc from "fast-check";
import { expect, test } from "vitest";
import { concat } from "#audio";
import { Windows } from "../../packages/perception/windows.ts";

const counting = (length: number) => new Float32Array(length).map((_, i) => i);

test("audio in pieces of any size comes out as whole windows, none of which shares a sample with another", () => {
  const check = (lengths: number[]) => {
    const audio = counting(lengths.reduce((sum, length) => sum + length, 0));
    const windows = new Windows();
    for (const length of lengths) windows.add(audio.subarray(windows.samples, windows.samples + length));
    expect(windows.samples).toBe(audio.length);
    expect(windows.whole.map(({ length }) => length)).toEqual(Array(audio.length >> 8).fill(256));
    expect(concat(windows.whole).every((sample, i) => sample === i)).toBe(true);
  };
  fc.assert(fc.property(fc.array(fc.integer({ min: 0, max: 1500 }), { maxLength: 12 }), check), { seed: 1 });
});

test("only the latest 30 s wait", () => {
  const windows = new Windows();
  windows.add(counting(8000 * 64));
  expect(windows.samples / 8000).toBeCloseTo(30, 1);
  expect(windows.whole.at(-1).at(-1)).toBe(8000 * 64 - 1);
});
