import { causeOf } from "#core";

export interface Finding {
  check: string;
  /** A `note` is something optional that is not set up. */
  status: "ok" | "note" | "problem";
  detail: string;
}

export type Outcome = Omit<Finding, "check">;

export async function finding(check: string, run: () => Promise<Outcome>): Promise<Finding> {
  return { check, ...(await run().catch((error): Outcome => ({ status: "problem", detail: causeOf(error) }))) };
}
