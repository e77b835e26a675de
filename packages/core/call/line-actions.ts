import { briefingOf } from "../briefing.ts";
import { causeOf } from "../cause.ts";
import type { TransferRequest } from "../events.ts";
import type { Session } from "./parts.ts";

export async function pressKeys({ line, vault, dispatch }: Session, keys: string): Promise<void> {
  let error: string | undefined;
  try {
    if (!line.press) throw new Error("This carrier cannot press keys.");
    await line.press(vault.revealKeys(keys));
  } catch (thrown) {
    // A carrier's complaint may quote the keys.
    error = causeOf(thrown).replaceAll(vault.revealKeys(keys), keys);
  }
  dispatch({ type: "pressed", error });
}

export async function transfer({ line, info, log, rules, dispatch }: Session, request: TransferRequest): Promise<void> {
  try {
    const destination = rules.destinations?.get(request.to);
    if (!line.transfer || !destination) throw new Error("This carrier cannot transfer calls.");
    const briefing = destination.warm ? briefingOf(info, log, request) : undefined;
    const result = await line.transfer({ to: destination.to, briefing, ringMs: rules.limits.ringMs });
    dispatch({ type: "transfer_end", connected: result === "connected" });
  } catch (thrown) {
    dispatch({ type: "transfer_end", connected: false, error: causeOf(thrown) });
  }
}
