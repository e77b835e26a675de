import { expect, test } from "vitest";
import { companySchema } from "#simulator";
import { companyOf, customerOf } from "../../scripts/bench/learning/company.ts";
import { Dice } from "../../scripts/bench/learning/dice.ts";
import { changed, planOf } from "../../scripts/bench/learning/plans.ts";

function reachable({ scenes }) {
  const seen = new Set([Object.keys(scenes)[0]]);
  for (const name of seen) {
    const { keys, words, next } = scenes[name];
    for (const target of [...Object.values(keys), ...Object.values(words), next ?? name]) seen.add(target);
  }
  return [...seen];
}

test.each([0, 1, 99])("the benchmark's companies for seed %i differ, can be served, and do change", (seed) => {
  const dice = new Dice(seed);
  const plans = Array.from({ length: 20 }, () => planOf(dice));
  expect(plans[0]).toEqual(planOf(new Dice(seed)));
  expect(new Set(plans.map(({ menu }) => JSON.stringify(menu))).size).toBe(20);
  for (const plan of plans) {
    const later = changed(plan, dice);
    expect(later.menu).not.toEqual(plan.menu);
    for (const each of [plan, later])
      expect(reachable(companySchema.parse(companyOf(each, customerOf(dice), dice)))).toContain("desk");
  }
});
