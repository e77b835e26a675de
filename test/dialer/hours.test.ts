import fc from "fast-check";
import { expect, test } from "vitest";
import { nextCallTime } from "#dialer";
import { localTime } from "#language";
import table from "../../models/phone-zones.json" with { type: "json" };

const WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAYTIME = { fromMinute: 9 * 60, toMinute: 20 * 60, days: WEEK };

test.each([
  ["open", "+14155550100", undefined, "2027-01-05T17:00:00.000Z", "2027-01-05T17:00:00.000Z"],
  ["early", "+14155550100", undefined, "2027-01-05T16:59:59.000Z", "2027-01-05T17:00:00.000Z"],
  ["closing time", "+12125550100", undefined, "2027-01-06T01:00:00.000Z", "2027-01-06T14:00:00.000Z"],
  ["own zone", "+14155550100", "Asia/Kathmandu", "2027-01-05T17:00:00.000Z", "2027-01-06T03:15:00.000Z"],
  ["clocks go forward", "+12125550100", undefined, "2027-03-14T02:00:00.000Z", "2027-03-14T13:00:00.000Z"],
  ["clocks go back", "+12125550100", undefined, "2027-11-07T01:00:00.000Z", "2027-11-07T14:00:00.000Z"],
  ["Central or Mountain", "+13085550100", undefined, "2027-01-05T15:30:00.000Z", "2027-01-05T16:00:00.000Z"],
  ["no shared hour", "+18005550100", undefined, "2027-07-05T18:00:00.000Z", undefined],
])("%s", (_, to, timezone, now, next) => {
  expect(nextCallTime({ to, timezone }, new Date(now), DAYTIME)?.toISOString()).toBe(next);
});

test("it agrees with a walk through every quarter of an hour, around changes of the clocks", () => {
  const changes = ["2027-03-13", "2027-03-27", "2027-04-03", "2027-09-04", "2027-10-02", "2027-11-06"];
  const zones = ["America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "America/St_Johns"];
  const clock = (minute: number) => new Date(minute * 60_000).toISOString().slice(11, 16);
  const property = fc.property(
    fc.constantFrom(...changes),
    fc.constantFrom(...zones),
    fc.nat(200),
    fc.nat(50),
    fc.integer({ min: 1, max: 44 }),
    fc.subarray(WEEK, { minLength: 3 }),
    (day, timezone, start, from, length, days) => {
      const hours = { fromMinute: from * 15, toMinute: (from + length) * 15, days };
      const now = new Date(Date.parse(day) + start * 900_000);
      let moment = now;
      for (; ; moment = new Date(moment.getTime() + 900_000)) {
        const { time, weekday } = localTime(moment, timezone);
        if (days.includes(weekday) && time >= clock(hours.fromMinute) && time < clock(hours.toMinute)) break;
      }
      expect(nextCallTime({ to: "+14155550100", timezone }, now, hours)).toEqual(moment);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("this Node knows every zone in the table", () => {
  for (const zone of new Set(Object.keys(table.prefixes).flatMap((names) => names.split(" "))))
    expect(localTime(new Date(0), zone).weekday).toMatch(/day$/);
});
