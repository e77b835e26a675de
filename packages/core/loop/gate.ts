import type { Json, ToolRequest } from "../events.ts";
import type { ToolPolicy } from "./rules.ts";
import type { ToolRun } from "./state.ts";

export type Verdict =
  | { type: "run" }
  | { type: "wait" }
  | { type: "repeat"; of: number }
  | { type: "refuse"; error: string }
  | { type: "ask"; readBack: string };

export interface Standing {
  turnIsOver: boolean;
  verified: boolean;
  verifyAttempts: number;
  runs: readonly ToolRun[];
  /** Why an errand's limits or facts rule the request out. */
  objection?: string;
}

function canonical(value: Json): Json {
  if (Array.isArray(value)) return value.map(canonical);
  if (value === null || typeof value !== "object") return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, item]) => [key, canonical(item)]));
}

export function actionOf({ name, args, intent }: ToolRequest): string {
  return JSON.stringify([name, canonical(args), intent]);
}

/**
 * The run that already did this, or may have. A success that a later reply acted on does not count: after booking
 * and then cancelling, the same booking is a new action.
 */
function earlierRun(action: string, runs: readonly ToolRun[]): ToolRun | undefined {
  const changes = runs.filter(({ readOnly, status }) => !readOnly && status !== "failed");
  const earlier = changes.findLast((run) => run.action === action);
  const isOutdated =
    earlier?.status === "ok" &&
    changes.some(({ generation, status }) => generation > earlier.generation && status === "ok");
  return isOutdated ? undefined : earlier;
}

/** Decides on one tool request. Whatever a thinker was told or tricked into, nothing gets round this. */
export function admit(request: ToolRequest, policy: ToolPolicy, standing: Standing): Verdict {
  const { runs } = standing;
  if (policy.error) return { type: "refuse", error: policy.error };
  if (policy.needsVerified && !standing.verified)
    return { type: "refuse", error: "The caller must be verified first." };
  if (!standing.turnIsOver && (!policy.readOnly || policy.waitsForTurn)) return { type: "wait" };
  if (standing.objection) return { type: "refuse", error: standing.objection };
  if (policy.readOnly) return { type: "run" };
  const earlier = earlierRun(actionOf(request), runs);
  if (earlier) return { type: "repeat", of: earlier.id };
  if (policy.verifies && runs.filter(({ verifies }) => verifies).length >= standing.verifyAttempts) {
    return { type: "refuse", error: "The caller has used all their tries, and cannot be verified in this call." };
  }
  return policy.readBack && !request.confirmed ? { type: "ask", readBack: policy.readBack } : { type: "run" };
}
