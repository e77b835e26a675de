import type { Agent, CheckedTool } from "#agent";
import type { Toolbox, ToolRequest, ToolResult } from "#core";
import { BUILT_IN_TOOLS } from "../built-in-tools.ts";
import { Host, type HostParts } from "../host.ts";

/** An MCP server's word that a tool only reads is not taken. */
function isSafeToRun(agent: Agent, tool: CheckedTool | undefined): boolean {
  return tool?.readOnly === true && (BUILT_IN_TOOLS.includes(tool.name) || agent.tools.includes(tool));
}

/** A success that lets the call go on. It holds nothing else, so a reference number or a price is said as a blank. */
function assumedResult(tool: CheckedTool | undefined): ToolResult {
  return { status: "ok", value: tool?.verifies ? { verified: true } : { status: "done" } };
}

export interface RehearsalParts extends HostParts {
  /** Told of each tool that was not run, and whose success was assumed. */
  onAssumed?(request: ToolRequest): void;
}

/** A host whose calls change nothing. `wrapTools` may answer for any tool, and cannot reach one that is unsafe. */
export async function rehearsalHost(agent: Agent, { wrapTools = (tools) => tools, ...parts }: RehearsalParts) {
  const harmless = (real: Toolbox): Toolbox => ({
    async run(request, context) {
      const tool = host.toolkit.byName.get(request.name);
      if (isSafeToRun(agent, tool)) return real.run(request, context);
      parts.onAssumed?.(request);
      return assumedResult(tool);
    },
  });
  const host: Host = await Host.prepare(agent, { ...parts, wrapTools: (real) => wrapTools(harmless(real)) });
  return host;
}
