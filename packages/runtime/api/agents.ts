import { z } from "zod";
import type { Agent } from "#agent";
import { causeOf } from "#core";
import { suggestion } from "#language";
import { checkCanCall } from "../assignment.ts";
import { agentView } from "../records/views.ts";
import { ApiError } from "./errors.ts";
import { type ApiParts, type Routes, responses } from "./routes.ts";

function ableToCall(agent: Agent): Agent {
  try {
    checkCanCall(agent);
    return agent;
  } catch (error) {
    throw new ApiError(400, causeOf(error));
  }
}

export function servedAgent({ agents }: ApiParts, name: string | undefined): Agent {
  const agent = agents.find((each) => (name === undefined ? agents.length === 1 : each.name === name));
  if (agent) return agent;
  const names = agents.map((each) => each.name);
  if (name === undefined) throw new ApiError(400, `"agent" is missing. Use one of: ${names.join(", ")}.`);
  throw new ApiError(400, `There is no agent "${name}". ${suggestion(name, names)}`);
}

/** One that is to place calls. */
export function agentNamed(parts: ApiParts, name: string | undefined): Agent {
  return ableToCall(servedAgent(parts, name));
}

/** Work that no server can dial would ring someone unannounced, whenever one next could. */
export async function requireDialling({ desk, cannotDial }: ApiParts, agent: string): Promise<void> {
  if (cannotDial && !(await desk.isServed(agent))) throw new ApiError(503, cannotDial);
}

export const agentRoutes: Routes = (app, parts, done) => {
  async function viewOf(agent: Agent) {
    const { name, language, numbers, recording } = agent;
    const check = async () => requireDialling(parts, ableToCall(agent).name);
    const cannotCall = await check().then(() => null, causeOf);
    return { name, language, numbers, records: recording !== undefined, cannotCall };
  }
  app.get(
    "/agents",
    { schema: { summary: "List this server's agents", response: responses({ 200: z.array(agentView) }) } },
    () => Promise.all(parts.agents.map(viewOf)),
  );
  done();
};
