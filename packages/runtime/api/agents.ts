import type { Agent } from "#agent";
import { causeOf } from "#core";
import { suggestion } from "#language";
import { checkCanCall } from "../assignment.ts";
import { ApiError } from "./errors.ts";
import type { ApiParts } from "./routes.ts";

function ableToCall(agent: Agent): Agent {
  try {
    checkCanCall(agent);
    return agent;
  } catch (error) {
    throw new ApiError(400, causeOf(error));
  }
}

export function agentNamed({ agents }: ApiParts, name: string | undefined): Agent {
  const agent = agents.find((each) => (name === undefined ? agents.length === 1 : each.name === name));
  if (agent) return ableToCall(agent);
  const names = agents.map((each) => each.name);
  if (name === undefined) throw new ApiError(400, `"agent" is missing. Use one of: ${names.join(", ")}.`);
  throw new ApiError(400, `There is no agent "${name}". ${suggestion(name, names)}`);
}

/** Work that no server can dial would ring someone unannounced, whenever one next could. */
export async function requireDialling({ desk, cannotDial }: ApiParts, agent: string): Promise<void> {
  if (cannotDial && !(await desk.isServed(agent))) throw new ApiError(503, cannotDial);
}
