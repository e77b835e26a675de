import { isAbsolute, relative } from "node:path";
import { stringify } from "yaml";
import type { Diagnosis } from "./views.ts";

const SYMPTOMS: Record<Diagnosis["symptom"], string> = {
  dead_air: "Dead air",
  talk_over: "A talk-over",
  loop: "A loop",
  repeated_question: "A repeated question",
  tool_error: "A tool error",
  missed_goal: "A missed goal",
};

const oneLine = (text: string) => text.replace(/[\p{Cc}\s]+/gu, " ").trim();
/** The colon and the stop keep an address from becoming a link. */
const escaped = (text: string) => oneLine(text).replace(/[\\`*_[\]<>&!#|~@$]|:(?=\/\/)|(?<=www)\./g, "\\$&");
/** The file is committed, so it names no one machine's folders. */
const portable = (path: string) => (isAbsolute(path) ? relative(".", path) || "." : path);
const argument = (path: string) =>
  /^[\w./-]+$/.test(portable(path)) ? portable(path) : `'${portable(path).replaceAll("'", "'\\''")}'`;
const dayOf = (iso: string | undefined) => iso?.slice(0, 10);

function exampleText({ callId, startedAt, atMs, what, lines }: Diagnosis["examples"][number]): string {
  // Indented code has no fence for a caller's words to close.
  const transcript = lines.map(({ role, text }) => `    ${role.padEnd(7)}  ${oneLine(text)}`);
  const heading = `Call ${escaped(callId)} of ${dayOf(startedAt)}, at ${Math.round(atMs / 1000)} s: ${escaped(what)}`;
  return [heading, transcript.join("\n")].filter(Boolean).join("\n\n");
}

export function workItemText(
  { cause, subject, title, symptom, calls, lostCalls, firstAt, sightings, fix, examples, changesState }: Diagnosis,
  { agentFolder, scenarioFile, callsRead }: { agentFolder: string; scenarioFile: string; callsRead: number },
): string {
  const days = [...new Set([dayOf(firstAt), dayOf(sightings[0]?.startedAt)])];
  const parts = [
    `---\n${stringify({ cause, subject }, { lineWidth: 0, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" })}---`,
    `# ${escaped(title)}`,
    `${SYMPTOMS[symptom]} in ${calls} of ${callsRead} calls, ${days.length > 1 ? "from" : "on"} ${days.join(" to ")}. ${lostCalls || "None"} of them missed the goal.`,
    "## Likely fix",
    fix.file ? `Change ${escaped(portable(fix.file))}. ${fix.advice}` : fix.advice,
    "## Scenario",
    "This fails until the fault is fixed:",
    `    sealine simulate ${argument(agentFolder)} ${argument(scenarioFile)}`,
    changesState &&
      `It really runs ${escaped(changesState)}, which changes state. Point the tool at a test system first.`,
    "When it passes, move it to the agent's `scenarios/`, and add `fixedAt:` with the time to the top of this file, so that earlier calls no longer count.",
    "## Examples",
    "Names, numbers, addresses and dates of birth are made up.",
    ...examples.map(exampleText),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n\n`;
}
