import { localTime } from "#language";
import { zonesOf } from "./zones.ts";

/** When a phone may ring, on the callee's clock. */
export interface CallingHours {
  /** Minutes after midnight. `toMinute` is the first that is too late. */
  fromMinute: number;
  toMinute: number;
  /** "Monday" and so on. */
  days: readonly string[];
}

interface Callee {
  /** E.164. */
  to: string;
  /** An IANA name. */
  timezone?: string;
}

const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
const HORIZON_MS = 15 * DAY_MINUTES * MINUTE_MS;

/** How far the zone's clock is from the next opening time, which is 0 within the hours. */
function closedMinutes(moment: Date, zone: string, { fromMinute, toMinute, days }: CallingHours): number {
  const { time, weekday } = localTime(moment, zone);
  const minute = Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
  if (days.includes(weekday) && minute < toMinute) return Math.max(0, fromMinute - minute);
  return DAY_MINUTES - minute + fromMinute;
}

/**
 * The first moment from `now` on that is within the hours in the callee's own zone, or else in every zone that the
 * number may be in. It is `now` itself when the phone may ring at once, and nothing when the zones share no hour.
 */
export function nextCallTime({ to, timezone }: Callee, now: Date, hours: CallingHours): Date | undefined {
  const zones = timezone ? [timezone] : zonesOf(to);
  if (zones.length === 0) return undefined;
  for (let moment = now; moment.getTime() - now.getTime() < HORIZON_MS; ) {
    const wait = Math.max(...zones.map((zone) => closedMinutes(moment, zone, hours)));
    if (wait === 0) return moment;
    // Clocks may go forward by an hour on the way, always on a quarter hour, so the last hour is walked in quarters.
    const minute = Math.floor(moment.getTime() / MINUTE_MS);
    moment = new Date((minute + Math.max(wait - 60, Math.min(wait, 15 - (minute % 15)))) * MINUTE_MS);
  }
  return undefined;
}
