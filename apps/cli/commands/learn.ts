import { join } from "node:path";
import { sayStatistics } from "#learning";
import type { Approval, Learning } from "#runtime";
import { openDesk } from "#runtime/desk";
import { loadAgent } from "#runtime/load-agent";
import { simulatedPlace } from "#runtime/outbound/phone";
import { printField } from "../task-report.ts";
import { harmless, paint, printJson, progressBar, quoted, type Reporting } from "../terminal.ts";

interface Options extends Reporting {
  data: string;
  simulate?: boolean;
}

async function withLearning(folder: string, { data, simulate }: Options, work: (learning: Learning) => Promise<void>) {
  const agent = await loadAgent(folder);
  if (!agent.learn) throw new Error(`${agent.locate(["learn"])}: this agent does not learn. Remove "learn: false".`);
  const real = { dataDir: data, env: process.env };
  const onProblem = (message: string) => {
    console.error(paint("yellow", harmless(message)));
    process.exitCode = 1;
  };
  const { learning, close } = await openDesk({
    ...(simulate ? simulatedPlace(real) : real),
    agents: [agent],
    create: false,
    onProblem,
  });
  await work(learning).finally(close);
}

export function approveCommand(folder: string, { data, simulate }: Options): string {
  return `sealine approve ${quoted(folder)}${data === ".sealine" ? "" : ` --data ${quoted(data)}`}${simulate ? " --simulate" : ""}`;
}

export function run(folder: string, options: Options): Promise<void> {
  return withLearning(folder, options, async (learning) => {
    const bar = progressBar();
    for (const { cards, ...report } of await learning.learn((done) => bar("Reading calls", done))) {
      const approvals = (await learning.approvals()).length;
      if (options.json) {
        for (const card of cards) printJson({ type: "card", ...card });
        return printJson({ type: "result", ...report, cards: cards.length, approvals });
      }
      for (const { company, name, errand, statistics, file } of cards) {
        console.log(paint("bold", harmless([company ?? "Campaigns", name, errand].filter(Boolean).join("  "))));
        console.log(`  ${sayStatistics(statistics)}\n  ${paint("gray", harmless(join(report.folder, file)))}`);
      }
      printField(
        "New calls",
        `${report.read}${report.waiting > 0 ? `, and ${report.waiting} left for a later try` : ""}`,
      );
      printField("Cards", String(cards.length));
      if (approvals > 0) printField("Waiting", `${approvals} for your approval: ${approveCommand(folder, options)}`);
    }
  });
}

/** The same line may wait on several cards. */
const idOf = ({ cardId, id }: Approval) => `${cardId.slice(0, 4)}${id.slice(-6)}`;

function printApproval(approval: Approval): void {
  const { company, errand, section, text, calls, evidence } = approval;
  console.log(`${paint("bold", idOf(approval))}  ${harmless(`${company}  ${errand}`)}`);
  printField(`  ${section}`, text);
  printField(
    "  heard",
    `"${evidence[0]?.quote}" in call ${evidence[0]?.callId}${calls > 1 ? ` and ${calls - 1} more` : ""}`,
  );
}

export function approve(folder: string, ids: string[], options: Options & { reject?: boolean }): Promise<void> {
  const { json, reject } = options;
  if (reject && ids.length === 0)
    throw new Error(`--reject needs an id. "${approveCommand(folder, options)}" lists them.`);
  return withLearning(folder, options, async (learning) => {
    await learning.learn();
    const waiting = await learning.approvals();
    const chosen = [...new Set(ids)].map((id) => {
      const [approval, twin] = waiting.filter((each) => idOf(each) === id);
      if (approval && !twin) return approval;
      throw new Error(
        `No one thing waits under "${harmless(id)}". "${approveCommand(folder, options)}" lists the ids.`,
      );
    });
    for (const approval of chosen) {
      await learning.correct(approval.cardId, { [reject ? "remove" : "approve"]: [approval.id] });
      if (json) printJson({ id: idOf(approval), approved: !reject });
      else console.log(harmless(`${reject ? "Rejected" : "Approved"}: ${approval.text}`));
    }
    if (ids.length > 0) return;
    for (const approval of waiting) {
      if (json) printJson({ ...approval, id: idOf(approval) });
      else printApproval(approval);
    }
    const advice = `\nApprove only what you know to be the company's own: ${approveCommand(folder, options)} ID [--reject]`;
    if (!json) console.log(waiting.length > 0 ? advice : "Nothing waits for approval.");
  });
}
