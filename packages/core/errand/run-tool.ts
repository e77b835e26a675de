import { valueAt } from "#language";
import type { Owner } from "../errand.ts";
import type { ToolRequest, ToolResult } from "../events.ts";
import { isSecret, type Vault } from "../vault.ts";
import { ERRAND_TOOL } from "./tools.ts";

/** Runs one of an errand's own tools. What the owner answers may be a secret, which goes to the vault. */
export async function runErrandTool(
  { name, args }: ToolRequest,
  { owner, vault }: { owner: Owner; vault: Vault },
  signal: AbortSignal,
): Promise<ToolResult> {
  if (name === ERRAND_TOOL.note) return { status: "ok", value: "Noted." };
  if (name === ERRAND_TOOL.acceptOffer) return { status: "ok", value: "Accepted. Get a confirmation number." };
  const fact = String(valueAt(args, "fact"));
  const answer = await owner.ask({ fact, asked: String(valueAt(args, "asked")) }, signal);
  const value = (typeof answer === "object" ? answer.secret : answer)?.trim();
  if (!value) return { status: "failed", error: "Your client did not answer." };
  return { status: "ok", value: typeof answer === "object" || isSecret(fact, value) ? vault.entrust(value) : value };
}
