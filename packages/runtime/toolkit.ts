import type { Agent, CheckedTool } from "#agent";
import type { Embedder, ToolDescription } from "#core";
import { suggestion } from "#language";
import { toolFinderOf } from "#search";
import { BUILT_IN_TOOLS, findTools, loadSkill, takeMessage, todo } from "./built-in-tools.ts";
import type { Environment } from "./environment.ts";
import { connectServers } from "./mcp-tools.ts";

/** Beyond this many, schemas cost more time and accuracy than a search for them does. */
const MAX_CARRIED = 20;

/** All of an agent's tools: its own, its MCP servers' and the built-in ones. */
export interface Toolkit {
  byName: ReadonlyMap<string, CheckedTool>;
  /** In every request to a model. */
  carried: ToolDescription[];
  findable: ToolDescription[];
  /** Tells the model what it can load or find. */
  guide: string;
  close(): Promise<void>;
}

const describe = ({ name, description, parameters, confirm }: CheckedTool): ToolDescription => ({
  name,
  description: confirm
    ? `${description} The phone system reads the details back and gets the caller's yes; do not ask first.`
    : description,
  parameters,
});

/** The toolkit of one call, which has more tools than the agent's others. */
export function withTools(toolkit: Toolkit, tools: readonly CheckedTool[], guide: string): Toolkit {
  return {
    ...toolkit,
    byName: new Map([...toolkit.byName, ...tools.map((tool) => [tool.name, tool] as const)]),
    carried: [...toolkit.carried, ...tools.map(describe)],
    guide: [toolkit.guide, guide].filter(Boolean).join("\n\n"),
  };
}

function listing(heading: string, items: readonly { name: string; description: string }[]): string[] {
  return items.length > 0
    ? [[heading, ...items.map(({ name, description }) => `- ${name}: ${description}`)].join("\n")]
    : [];
}

function unknownStepTool({ procedures, folder }: Agent, known: readonly string[]): string | undefined {
  for (const { name, steps } of procedures) {
    const run = steps.flatMap((step) => ("run" in step ? step.run : [])).find((tool) => !known.includes(tool));
    if (run) return `${folder}: the skill ${name} runs the unknown tool "${run}". ${suggestion(run, known)}`;
  }
  return undefined;
}

/** Without `embedder`, which only a model needs, no tool is left to be found. */
export async function toolkitOf(agent: Agent, env: Environment, embedder?: () => Promise<Embedder>): Promise<Toolkit> {
  const servers = await connectServers(agent, env, [...BUILT_IN_TOOLS, ...agent.tools.map(({ name }) => name)]);
  const close = async () => void (await Promise.all(servers.map((server) => server.close())));
  try {
    const groups = [{ name: agent.name, description: "The business's own tools", tools: agent.tools }, ...servers];
    const all = groups.flatMap(({ tools }) => tools);
    // The agent's own tools stay at hand for as long as they fit.
    const searched = !embedder || all.length <= MAX_CARRIED ? [] : agent.tools.length > MAX_CARRIED ? groups : servers;
    const builtIns = [
      takeMessage,
      todo,
      ...(agent.skills.length > 0 ? [loadSkill(agent.skills)] : []),
      ...(embedder && searched.length > 0 ? [findTools(await toolFinderOf(await embedder(), searched))] : []),
    ];
    const byName = new Map([...all, ...builtIns].map((tool) => [tool.name, tool]));
    const problem = unknownStepTool(agent, [...byName.keys()]);
    if (problem) throw new Error(problem);

    const carried = [...groups.filter((group) => !searched.includes(group)).flatMap(({ tools }) => tools), ...builtIns];
    const guide = [
      ...listing("Skills. Read one with load_skill before you use it.", agent.skills),
      ...listing("Services that have more tools. Get them with find_tools.", searched),
    ];
    const findable = searched.flatMap(({ tools }) => tools.map(describe));
    return { byName, carried: carried.map(describe), findable, guide: guide.join("\n\n"), close };
  } catch (error) {
    await close();
    throw error;
  }
}
