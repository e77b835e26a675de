import { describeChange } from "../apply.ts";
import type { TuneReport } from "../tune.ts";
import { MODEL_COLUMNS, modelFigures, timingsOf } from "../wording.ts";
import { type Html, html } from "./html.ts";
import { STYLE } from "./style.ts";
import { sweepSection } from "./sweep-section.ts";
import { timingSection } from "./timing-section.ts";

function modelSection({ timings }: TuneReport, { index: chosen, reason }: NonNullable<TuneReport["endpoint"]>): Html {
  const rows = timings.map((timing, index) => {
    const cells = [timing.label, ...modelFigures(timing)].map((cell) => html`<td>${cell}</td>`);
    return html`<tr class="${index === 0 ? "present" : index === chosen && "chosen"}">${cells}</tr>`;
  });
  return html`<section><h2>Models</h2><p><b>${reason}</b></p>
    <div class="scroll"><table><tr>${["Times in ms", ...MODEL_COLUMNS].map((name) => html`<th>${name}</th>`)}</tr>${rows}</table></div></section>`;
}

/** The report as one file, with no script and no request to anywhere. */
export function tuneReportHtml(report: TuneReport): string {
  const { agent, endpoint, sweep, changes, notes } = report;
  const all = timingsOf(report);
  const isAlone = !sweep && !endpoint;
  const [first, ...rest] = all.map(({ timing, title }, index) => timingSection(timing, title, isAlone || index === 0));
  const changed =
    changes.length > 0 &&
    html`<section><h2>Changes to agent.md</h2><pre>${changes.map(describeChange).join("\n")}</pre></section>`;
  return html`<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>${agent}: where the delay goes</title><style>${STYLE}</style>
<h1>${agent}: where the delay goes</h1>${notes.map((note) => html`<p class="faint">${note}</p>`)}
${changed}${first}${endpoint && modelSection(report, endpoint)}${sweep && sweepSection(sweep)}${rest}</html>
`.text;
}
