import { type CallEvent, ERRAND_TOOL } from "#core";
import type { Finding } from "./finding.ts";
import type { Reply } from "./replies.ts";

/** The gate also refuses requests that are only too early, such as one that still needs the caller's yes. */
const isMalformed = (error: string) => /^(?:Wrong arguments|There is no tool)\b/.test(error);

/** Tools and services that failed. What failed for words that the caller then added to cost them nothing. */
export function errorsIn(replies: readonly Reply[], log: readonly CallEvent[]): Finding[] {
  const committed = new Set(replies.map(({ generation }) => generation));
  const tools = new Map<number, string>();
  return log.flatMap((event, index): Finding | [] => {
    const found = (cause: Finding["cause"], subject: string, what: string) => ({
      cause,
      subject,
      what,
      index,
      atMs: event.atMs,
    });
    if (event.type === "fault" && event.part !== "line")
      return found("failing_service", event.part, `the ${event.part} failed: ${event.cause}`);
    if (event.type === "tool_result" || event.type === "tool_abandon") {
      const [name, { result }] = [tools.get(event.run), event];
      if (!name || result.status === "ok") return [];
      if (event.type === "tool_abandon")
        return result.error.includes("no answer") ? found("slow_tool", name, `${name} timed out. ${result.error}`) : [];
      return found(
        isMalformed(result.error) ? "wrong_tool_call" : "failing_tool",
        name,
        `${name} failed: ${result.error}`,
      );
    }
    if (!("generation" in event) || !committed.has(event.generation ?? 0)) return [];
    if (event.type === "tool_start" && event.name !== ERRAND_TOOL.askOwner) tools.set(event.run, event.name);
    if (event.type === "tool_refuse" && isMalformed(event.error))
      return found("wrong_tool_call", event.name, `a call of ${event.name} was refused. ${event.error}`);
    if (event.type === "restart" && event.reason === "fallback")
      return found("failing_service", "model", `the model failed, and its fallback went on: ${event.cause}`);
    if (event.type !== "generation_end" || event.how !== "failed") return [];
    const { thinker = "model", error = "it ended its reply with nothing to say." } =
      replies.find(({ generation }) => generation === event.generation) ?? {};
    return found("failing_service", thinker, `the ${thinker} failed: ${error}`);
  });
}
