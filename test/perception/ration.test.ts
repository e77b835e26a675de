import { expect, test } from "vitest";
import { Ration } from "#perception";

/** The share of episodes of each length that are encoded, when each call has one of each in every ten seconds. */
function sharesAmong(calls: number, lengthsS = [0.5, 3.5]) {
  const ration = new Ration(2);
  const taken = lengthsS.map(() => 0);
  for (let round = 0; round < 30 * calls; round++)
    for (const [i, seconds] of lengthsS.entries()) taken[i] += +ration.take(8000 * seconds, (round * 10_000) / calls);
  return taken.map((count) => count / (30 * calls));
}

test("every episode of fifty calls on two cores is encoded", () => {
  expect(sharesAmong(50)).toEqual([1, 1]);
});

test("among hundreds of calls, short sounds are encoded before long speech", () => {
  const [short, long] = sharesAmong(300);
  expect(short).toBe(1);
  expect(300 * (0.5 * short + 3.5 * long)).toBeLessThan(205);
});
