import { SECRET_PLACEHOLDER } from "#language";
import { purposeOf } from "./errand/goal.ts";
import { OWNER } from "./errand/tools.ts";
import type { CallEvent, CallInfo, TransferRequest } from "./events.ts";

const MAX_CHARACTERS = 600;

/** What the recipient of a warm transfer hears first. Unless a model wrote it, it quotes the far end. */
export function briefingOf(
  { agent, errand }: CallInfo,
  log: readonly CallEvent[],
  { to, briefing }: TransferRequest,
): string {
  const turns = log.flatMap((event) => (event.type === "turn" && event.text) || []);
  const quoted = (errand ? turns.slice(-1) : [...new Set([turns[0], turns.at(-1)])]).join(" ");
  const opening =
    errand && to === OWNER
      ? `This is your AI assistant. Someone is on the line for your errand: ${purposeOf(errand.goal)}.`
      : `This is ${agent}, an AI assistant, with a call for you.`;
  const text = briefing ?? `${opening} ${quoted && `They said: ${quoted}`}`;
  return text.replace(SECRET_PLACEHOLDER, "").slice(0, MAX_CHARACTERS).trim();
}
