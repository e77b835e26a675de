import { createHash, type Hash } from "node:crypto";
import type { z } from "zod";
import { suggestion } from "#language";
import type { campaignInput, taskInput } from "../inputs.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Brief } from "../ledger/records.ts";
import { sortFacts, spellsSecret } from "../ledger/secrets.ts";
import { DeskError, type DialPolicy, type Page } from "../ports.ts";
import { zoneNamed } from "../rules/zones.ts";

const MAX_PAGE = 1000;

export function invalid(message: string): never {
  throw new DeskError("invalid", message);
}

export function parsed<Schema extends z.ZodType>(schema: Schema, input: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(input);
  if (!error) return data as z.infer<Schema>;
  return invalid(error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`).join("\n"));
}

export function sizeOf({ limit = 50 }: Page): number {
  return Number.isInteger(limit) && limit >= 1 && limit <= MAX_PAGE
    ? limit
    : invalid(`limit must be 1 to ${MAX_PAGE}.`);
}

export function checkKey(key: string | undefined): void {
  if (key !== undefined && !/^[ -~]{1,255}$/.test(key)) invalid("An idempotency key is 1 to 255 ASCII characters.");
}

export function checkNumber(number: string, where: string): void {
  if (!/^\+[1-9]\d{6,14}$/.test(number)) invalid(`${where}: "${number}" is not a number like +14155550100.`);
}

export function zoneOf(name: string | undefined, to: string, where: string): string | undefined {
  if (name === undefined) return undefined;
  return zoneNamed(name, to) ?? invalid(`${where}: unknown time zone "${name}". Use one like "America/New_York".`);
}

export function policyOf({ policies }: Ledger, agent: string): DialPolicy {
  const names = policies.map((policy) => policy.agent);
  return policies[names.indexOf(agent)] ?? invalid(`There is no agent "${agent}". ${suggestion(agent, names)}`);
}

export function allowed(policy: DialPolicy, written: string, from: string, where: string): string {
  const verdict = policy.check(written, from);
  return "number" in verdict ? verdict.number : invalid(`${where}: ${verdict.problem}`);
}

type ErrandInput = z.infer<typeof taskInput> | z.infer<typeof campaignInput>;

/** Fills in the agent's defaults, and takes the secrets out. */
export function briefOf(policy: DialPolicy, input: ErrandInput): { brief: Brief; secrets: Record<string, string> } {
  const { agent, secrets: _, ...asked } = input;
  const { facts, secrets } = sortFacts(input);
  for (const [key, text] of Object.entries({
    goal: input.goal,
    voicemail: input.voicemail,
    todo: input.todo.join(". "),
  })) {
    if (text && spellsSecret(text, secrets))
      invalid(
        `${key}: it seems to hold a PIN, a card or another secret, and is stored as it is. Give that under "secrets" only.`,
      );
  }
  const written = input.from ?? policy.from ?? invalid(`from: give a number to call from, since ${agent} lists none.`);
  const from = written.replace(/[\s().-]/g, "");
  checkNumber(from, "from");
  const onBehalfOf = input.onBehalfOf ?? policy.onBehalfOf ?? invalid("onBehalfOf: say for whom the agent calls.");
  const ownerNumber = input.ownerNumber && allowed(policy, input.ownerNumber, from, "ownerNumber");
  return { brief: { ...asked, facts, from, onBehalfOf, ownerNumber }, secrets };
}

/** Tells a repeated request from another. It must never be given a secret, whose few digits could be guessed from it. */
export function fingerprintOf(request: unknown): Hash {
  const sorted = (_: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return createHash("sha256").update(JSON.stringify(request, sorted));
}

export function checkSame(earlier: { id: string; fingerprint: string | null }, fingerprint: string): void {
  if (earlier.fingerprint === fingerprint) return;
  throw new DeskError("conflict", `This idempotency key was used for another request, which made ${earlier.id}.`);
}
