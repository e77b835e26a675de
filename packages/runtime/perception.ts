import type { Agent } from "#agent";
import type { Perception } from "#core";
import type { HostParts } from "./host.ts";

/** The perception that an agent's calls share. */
export function perceptionFor(agent: Agent, { speech, clock }: HostParts): Promise<Perception> {
  return speech.perception(clock, agent.turn);
}
