import { usageOf } from "#core";
import type { CallEvent, CallUsage } from "#runtime";
import { harmless, paint, timeOf } from "./terminal.ts";

const COLOURS = {
  caller: "cyan",
  them: "cyan",
  line: "blue",
  agent: "green",
  think: "magenta",
  tool: "yellow",
  error: "red",
  end: "gray",
} as const;
const MAX_CHARACTERS = 160;

function clip(text: string): string {
  return text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS - 50)} … ${text.slice(-50)}` : text;
}

const brief = (value: unknown) => clip(JSON.stringify(value));

function usageText({ requests, inputTokens, outputTokens, estimated, cost }: CallUsage): string {
  if (requests === 0) return "";
  const tokens = `${estimated ? "about " : ""}${inputTokens} tokens in and ${outputTokens} out`;
  return `; model requests: ${requests}, ${tokens}${cost === undefined ? "" : `, costing ${cost.toFixed(4)}`}`;
}

/** Text that arrives in pieces, and is printed as one line. */
class Line {
  text = "";
  atMs = 0;
}

/** Prints a call from its events, as they come. The agent's lines hold only what the caller heard. */
export function transcriptPrinter({ typed = false } = {}): (event: CallEvent) => void {
  const log: CallEvent[] = [];
  const tools = new Map<number, string>();
  const heldTools: { atMs: number; text: string }[] = [];
  const sentence = new Line();
  const thought = new Line();
  /** The open turn. The words that a thought was about are printed before it. */
  const caller = { atMs: 0, wordsPrinted: 0, read: "" };
  let isOutbound = false;

  function print(who: keyof typeof COLOURS, atMs: number, text: string): void {
    const time = typed ? "" : `${paint("gray", timeOf(atMs))}  `;
    console.log(
      `${time}${paint(COLOURS[who], who.padEnd(6))}  ${who === "think" ? paint("gray", harmless(text)) : harmless(text)}`,
    );
  }

  function endLine(line: Line, cut = false): void {
    const text = line === thought ? clip(line.text.trim()) : line.text;
    if (text) print(line === thought ? "think" : "agent", line.atMs, cut ? `${text} [cut off]` : text);
    line.text = "";
  }

  /** A look-up can finish before the turn that it serves, and is printed after it. */
  function printTool(atMs: number, text: string): void {
    heldTools.push({ atMs, text });
    if (!caller.read) releaseTools();
  }

  function releaseTools(): void {
    for (const { atMs, text } of heldTools.splice(0)) print("tool", atMs, text);
  }

  function printCaller(text: string): void {
    const words = text.split(" ").filter(Boolean);
    const fresh = words.slice(caller.wordsPrinted).join(" ");
    if (fresh && !typed)
      print(isOutbound ? "them" : "caller", caller.atMs, caller.wordsPrinted > 0 ? `… ${fresh}` : fresh);
    caller.wordsPrinted = Math.max(caller.wordsPrinted, words.length);
    releaseTools();
  }

  return (event) => {
    log.push(event);
    switch (event.type) {
      case "call_start":
        isOutbound = event.errand !== undefined;
        break;
      case "answered":
        print(
          "line",
          event.atMs,
          event.by === "hold" ? "On hold" : `Answered by ${event.by === "voicemail" ? "" : "a "}${event.by}`,
        );
        break;
      case "choice":
        if (event.keys) print("agent", event.atMs, `[keys ${event.keys}]${event.option ? ` for ${event.option}` : ""}`);
        break;
      case "opt_out":
        print("line", event.atMs, "They asked not to be called again");
        break;
      case "withhold":
        print("error", event.atMs, `Withheld: ${event.reason}`);
        break;
      case "transfer_start":
        print("line", event.atMs, `Ringing ${event.to}`);
        break;
      case "transfer_end":
        print("line", event.atMs, event.connected ? "Connected" : (event.error ?? "Nobody answered"));
        break;
      case "speak_start":
      case "keys":
        caller.atMs = event.atMs;
        break;
      case "generation_start":
        caller.read = event.pending;
        break;
      case "turn":
        printCaller(event.text || `[keys ${event.keys}]`);
        Object.assign(caller, { wordsPrinted: 0, read: "" });
        break;
      case "thought":
        if (!thought.text) {
          printCaller(caller.read);
          thought.atMs = event.atMs;
          if (caller.read) caller.atMs = event.atMs;
        }
        thought.text += event.text;
        if (event.done) endLine(thought);
        break;
      case "utterance_start":
        if (!sentence.text) sentence.atMs = event.atMs;
        break;
      case "utterance_end":
        sentence.text = `${sentence.text} ${event.heard}`.trim();
        if (event.cut || /[.?!]$/.test(sentence.text)) endLine(sentence, event.cut);
        break;
      case "generation_end":
        endLine(thought, true);
        if (event.how === "finished") endLine(sentence);
        break;
      case "tool_start":
        tools.set(event.run, `${event.name} ${brief(event.args)}`);
        break;
      case "tool_result":
      case "tool_abandon": {
        const { result } = event;
        const outcome = result.status === "ok" ? brief(result.value) : `${result.status}: ${result.error}`;
        printTool(event.atMs, `${tools.get(event.run)} → ${outcome}`);
        break;
      }
      case "tool_repeat":
      case "tool_refuse":
        printTool(
          event.atMs,
          `${event.name} ${brief(event.args)} → ${"error" in event ? event.error : "Not run again."}`,
        );
        break;
      case "restart":
        endLine(thought, true);
        if (event.cause) print("error", event.atMs, `${event.cause} The fallback model takes over.`);
        break;
      case "round_end":
        if (event.error) print("error", event.atMs, event.error);
        break;
      case "fault":
        print("error", event.atMs, `The ${event.part} failed: ${event.cause}`);
        break;
      case "call_end":
        endLine(sentence);
        print("end", event.atMs, event.outcome + usageText(usageOf(log)));
        break;
      default:
    }
  };
}
