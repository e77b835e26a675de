import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { check, FileError, type Problem, readYaml } from "#agent";
import { field } from "#core";
import { taskInput } from "#dialer";

const { shape } = taskInput;
/** People write a bound as they would say it: $1,200.50. */
const amount = z.preprocess(
  (value) =>
    typeof value === "string" && /^\p{Sc}? ?-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)? ?\p{Sc}?$/u.test(value)
      ? Number(value.replace(/[^\d.-]/g, ""))
      : value,
  z.number(),
);
const NO_LIMIT = "a limit is one of { max: 80 }, { min: 20 }, { equals: false } and { oneOf: [Monday, Friday] }.";
const limit = z
  .custom((value) => typeof value === "object" && Object.keys(value ?? {}).length === 1, NO_LIMIT)
  .pipe(
    z.strictObject({
      max: amount.optional(),
      min: amount.optional(),
      equals: z.union([z.number(), field.flag, field.text]).optional(),
      oneOf: field.list(field.text).optional(),
    }),
  );

const sections = z
  .strictObject({
    facts: shape.facts.unwrap(),
    secrets: shape.secrets.unwrap(),
    limits: z.record(z.string(), limit).pipe(z.any()).pipe(shape.limits.unwrap()),
    todo: field.list(field.text).pipe(shape.todo.unwrap()),
    resultSchema: shape.resultSchema,
    onBehalfOf: shape.onBehalfOf,
    ownerNumber: field.text,
    holdOnly: field.flag,
    voicemail: z.union([field.flag.pipe(z.literal(false)), shape.voicemail]),
    maxCalls: shape.maxCalls.unwrap(),
  })
  .partial();

export type FactsFile = z.infer<typeof sections>;

const SECTIONS = Object.keys(sections.shape);
const TYPED = SECTIONS.filter((name) => name !== "facts" && name !== "secrets");

const bare = (key: string) => key.toLowerCase().replace(/[\s_-]/g, "");
const sectionNamed = (key: string, slips = 0) => SECTIONS.find((name) => distance(bare(key), bare(name)) <= slips);
const isGroup = (value: unknown): value is object => typeof value === "object" && value !== null;

/** `address: { city: Oslo }` is the fact address_city, and a list is one fact. */
function flattened(name: string, value: unknown): [string, unknown][] {
  if (value === null) return [];
  if (Array.isArray(value) && !value.some(isGroup)) return [[name, value.join(", ")]];
  if (!isGroup(value)) return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => flattened(name ? `${name}_${key}` : key, inner));
}

/** Reads a task's facts from YAML or JSON. Keys that name no section are facts. */
export async function loadFacts(file: string): Promise<FactsFile> {
  const isText = (key: string) => !TYPED.includes(sectionNamed(key) ?? "");
  const { value: written, locate } = await readYaml(file, z.record(z.string(), z.unknown()), {
    isText,
    keepsEmpty: true,
  });
  const data: Record<string, unknown> = {};
  const texts = { facts: new Map<string, unknown>(), secrets: new Map<string, unknown>() };
  const keys = new Map<PropertyKey, string>();
  const problems: Problem[] = [];
  const refuse = (key: string, message: string) => problems.push({ path: [key], message });
  const add = (to: Map<string, unknown>, key: string, entries: [string, unknown][]) => {
    for (const [name, value] of entries) {
      if (to.has(name)) refuse(key, `"${name}" is given twice. Keep one.`);
      if (value !== "") to.set(name, value);
    }
  };

  let emptyAbove: string | undefined;
  for (const [key, value] of Object.entries(written)) {
    const section = sectionNamed(key);
    // Taken for a fact, a misspelt "secrets" or "limits" would be told to the far end.
    const meant = sectionNamed(key, key.length > 6 ? 2 : 1);
    if (section && keys.has(section)) refuse(key, `"${section}" is given twice. Keep one.`);
    if (section) keys.set(section, key);
    if (section === "facts" || section === "secrets") {
      if (isGroup(value) && !Array.isArray(value)) add(texts[section], key, flattened("", value));
      else if (value !== null) refuse(key, `"${key}" must be a set of names and values, such as "pin: 1234".`);
    } else if (section) data[section] = value ?? undefined;
    else if (meant)
      refuse(key, `unknown key "${key}". Did you mean "${meant}"? If it is a fact, put it under "facts".`);
    else if (isGroup(value) && !Array.isArray(value))
      refuse(key, `unknown section "${key}". Put it under "facts", "secrets" or "limits".`);
    else if (emptyAbove) refuse(key, `indent "${key}" if it belongs under "${emptyAbove}", or else remove that line.`);
    else add(texts.facts, key, flattened(key, value));
    emptyAbove = value === null && (section === "secrets" || section === "limits") ? key : undefined;
  }

  const result = check(sections, {
    ...data,
    facts: Object.fromEntries(texts.facts),
    secrets: Object.fromEntries(texts.secrets),
  });
  if ("value" in result && problems.length === 0) return result.value;
  for (const { path, message } of "problems" in result ? result.problems : []) {
    const [section = "", ...rest] = path;
    const isLoose = section === "facts" && Object.hasOwn(written, rest[0] ?? "");
    problems.push({ path: isLoose ? rest : [keys.get(section) ?? section, ...rest], message });
  }
  throw new FileError(problems.map(({ path, message }) => `${locate(path)}: ${message}`));
}
