import { type Agent, dialRules } from "#agent";
import { type List, readList } from "#dialer";

/** Reads a campaign's list under the agent's dialling rules. It dials and stores nothing. */
export function checkList(agent: Agent, bytes: Uint8Array, from?: string): Promise<List> {
  return readList(bytes, { check: dialRules(agent, from).check, hours: agent.dial.hours, now: new Date() });
}
