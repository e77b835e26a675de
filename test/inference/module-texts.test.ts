import { expect, test } from "vitest";
import { moduleTexts } from "../../packages/inference/module-texts.ts";

test("a recipe's texts hold what it imports at any depth, and only the parts of a package that it uses", async () => {
  const recipe = new URL("../../dist/packages/perception/recognition/moonshine-encoder.js", import.meta.url);
  const text = (await moduleTexts(recipe.href)).join("");
  expect(text).toContain("class TransformerBuilder");
  expect(text).toContain("class GraphBuilder");
  expect(text).not.toContain("class Pool");
});
