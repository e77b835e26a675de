import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { EmbeddedSpeech, loadAgent, loadScenarios, replay, simulate } from "#runtime";
import { sharedSpeech } from "../../packages/runtime/replay/shared-speech.ts";
import { folderWith, markdown } from "../support/folders.ts";

export const models = new EmbeddedSpeech();
export const speech = sharedSpeech(models);
afterAll(() => models.close());

export const AGENT = "name: Shop\ngreeting: Hello.\nfillers: false";

export const ORDER = `name: order
description: Order a kettle or a toaster.
examples: [I want to order a kettle, Send me a toaster]
steps:
  - { ask: "Which one?", slot: item, type: choice, options: [kettle, toaster] }
  - { run: price, with: { item: "{{item}}" }, as: price }
  - confirm: That is {{price.dollars}}. Okay?
  - { run: order, with: { item: "{{item}}" }, as: order }
  - say: Order {{order.id}} placed.`;

/** Each tool that really runs leaves its name in the file "ran". */
const TOOLS = `import { appendFileSync } from "node:fs";
const tool = (name, readOnly, result) => ({
  description: name, parameters: { type: "object", properties: { item: { type: "string" } } }, readOnly,
  run(args) { appendFileSync(new URL("ran", import.meta.url), name + " "); return result(args); },
});
export default {
  price: tool("price", true, ({ item }) => ({ dollars: item === "kettle" ? 20 : 30 })),
  order: tool("order", false, () => ({ id: 7 })),
};`;

export function shopWith(files = {}) {
  return folderWith({
    "agent.md": markdown(AGENT),
    "tools.js": TOOLS,
    "skills/order/SKILL.md": markdown(ORDER),
    ...files,
  });
}

export const ranIn = (folder) =>
  existsSync(join(folder, "ran")) ? readFileSync(join(folder, "ran"), "utf8").trim() : "";

export async function simulated(folder, yaml, options = {}) {
  const file = join(folder, "scenario.yaml");
  writeFileSync(file, yaml);
  const [scenario] = await loadScenarios(folder, [file]);
  return simulate(folder, scenario, { speech, env: {}, ...options });
}

export async function replayed(folder, source, options = {}) {
  const stored = Array.isArray(source)
    ? { id: "call", log: source, simulated: true, recording: async () => {} }
    : source;
  for await (const result of replay(await loadAgent(folder), [stored], { speech: models, env: {}, ...options })) {
    if (result.error) throw new Error(result.error);
    return result;
  }
}

export const textsOf = ({ lines }) => lines.map(({ who, text }) => `${who}: ${text}`);
