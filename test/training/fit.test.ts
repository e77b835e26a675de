import { expect, test } from "vitest";
import { classify } from "#perception";
import { seeded } from "#simulator";
import { fit } from "../../scripts/training/fit.ts";
import { foldsOf } from "../../scripts/training/folds.ts";

const random = seeded(7);
/** The features differ in offset and scale, and the last never changes. */
const points = (count, labelOf) =>
  Array.from({ length: count }, () => {
    const [x, y] = [random() - 0.5, random() - 0.5];
    return { features: [500 + 100 * x, y / 100, 3], label: labelOf(x, y) };
  });

function accuracy(head, examples) {
  const right = examples.filter(({ features, label }) => classify(head, features)[head.labels.indexOf(label)] > 0.5);
  return right.length / examples.length;
}

test("a head without a hidden layer learns straight boundaries from features as they are", () => {
  const labelOf = (x, y) => (x > 0.2 ? "right" : y > 0 ? "up" : "down");
  const head = fit(points(400, labelOf), { decay: 0.0001, steps: 500, rate: 0.1 });
  expect(head.labels).toEqual(["down", "right", "up"]);
  expect(accuracy(head, points(400, labelOf))).toBeGreaterThan(0.92);
});

test("only a hidden layer learns an exclusive or", () => {
  const labelOf = (x, y) => (x * y > 0 ? "same" : "different");
  const [training, testing] = [points(400, labelOf), points(400, labelOf)];
  expect(accuracy(fit(training, { steps: 300 }), testing)).toBeLessThan(0.7);
  expect(accuracy(fit(training, { hidden: 12, decay: 0.0001, steps: 600, rate: 0.03 }), testing)).toBeGreaterThan(0.92);
});

test("weights set the odds where features say nothing", () => {
  const examples = [
    { features: [1], label: "a", weight: 3 },
    { features: [1], label: "b" },
  ];
  expect(classify(fit(examples, { steps: 500 }), [1])[0]).toBeCloseTo(0.75, 1);
});

test("the same examples give the same weights, which refuse features of another length", () => {
  const examples = points(50, (x) => (x > 0 ? "a" : "b"));
  const head = fit(examples, { hidden: 4, steps: 20 });
  expect(fit(examples, { hidden: 4, steps: 20 })).toEqual(head);
  expect(() => classify(head, [1, 2])).toThrow("takes 3 features, not 2");
});

test("each item is tested once, and never beside one of its own speakers", () => {
  const items = ["a", "a", "b", "c", "d", "ab", "dc"].map((names) => ({ groups: [...names] }));
  const folds = foldsOf(items, 3);
  expect(folds.flatMap(({ testing }) => testing)).toHaveLength(items.length);
  for (const { training, testing } of folds) {
    const trained = training.flatMap(({ groups }) => groups);
    expect(trained).not.toHaveLength(0);
    for (const { groups } of testing) expect(trained).not.toContain(groups[0]);
  }
});
