import { useState } from "react";

const MIN_MS_PER_PIXEL = 1;
/** Words can be read at this scale. A call that nearly fits at it opens whole. */
const FIRST_MS_PER_PIXEL = 40;
/** Room after the call's end, for the last labels. */
const END_PIXELS = 90;

/** The part of a call that is on the screen. */
export interface View {
  fromMs: number;
  msPerPixel: number;
  width: number;
}

export const xOf = ({ fromMs, msPerPixel }: View, atMs: number) => (atMs - fromMs) / msPerPixel;
export const timeAt = ({ fromMs, msPerPixel }: View, x: number) => fromMs + x * msPerPixel;

/** A live call is followed at its end, until a person moves away from there. */
export function useView(width: number, endMs: number, isLive: boolean) {
  const [chosen, choose] = useState<Partial<View>>({});
  const whole = Math.max(endMs / Math.max(1, width - END_PIXELS), isLive ? FIRST_MS_PER_PIXEL / 2 : MIN_MS_PER_PIXEL);
  const lastFromMs = (msPerPixel: number) => Math.max(0, endMs - (width - END_PIXELS) * msPerPixel);
  const scaled = (msPerPixel: number) => Math.max(MIN_MS_PER_PIXEL, Math.min(whole, msPerPixel));
  const first = whole < FIRST_MS_PER_PIXEL * 1.5 && !isLive ? whole : FIRST_MS_PER_PIXEL;
  const settled = ({ fromMs = isLive ? Infinity : 0, msPerPixel = first }: Partial<View>): View => ({
    fromMs: Math.max(0, Math.min(fromMs, lastFromMs(scaled(msPerPixel)))),
    msPerPixel: scaled(msPerPixel),
    width,
  });
  const change = (to: (view: View) => Partial<View>) =>
    choose((last) => {
      const next = { ...last, ...to(settled(last)) };
      const { fromMs, msPerPixel } = settled(next);
      return { ...next, fromMs: isLive && fromMs >= lastFromMs(msPerPixel) ? undefined : fromMs };
    });

  return {
    view: settled(chosen),
    pan: (pixels: number) => change((view) => ({ fromMs: timeAt(view, pixels) })),
    centre: (atMs: number) => change((view) => ({ fromMs: atMs - (width / 2) * view.msPerPixel })),
    /** What is at `x` stays there. */
    zoom: (factor: number, x: number) =>
      change((view) => {
        const msPerPixel = scaled(view.msPerPixel / factor);
        return { msPerPixel, fromMs: timeAt(view, x) - x * msPerPixel };
      }),
    fit: () => choose({ msPerPixel: Infinity }),
    reveal: (atMs: number) =>
      change((view) => {
        const x = xOf(view, atMs);
        return x >= 0 && x < width - END_PIXELS / 2 ? {} : { fromMs: atMs - width * 0.15 * view.msPerPixel };
      }),
  };
}
