import { STAGE_NAMES, type StageSpan } from "#core";
import type { Timing, TunedTurn } from "../timing.ts";
import { blameText, checkText, countsText, number, scaleOf, spanText, stagesOf } from "../wording.ts";
import { type Html, html } from "./html.ts";
import { ticksOver } from "./ticks.ts";

const share = (ms: number, scaleMs: number) => `${((100 * ms) / scaleMs).toFixed(2)}%`;

function stageTable(timing: Timing): Html {
  const scaleMs = Math.max(1, ...stagesOf(timing).map((stage) => timing.stages[stage].p95Ms));
  const rows = stagesOf(timing).map((stage) => {
    const { medianMs, p95Ms, meanMs, tookMs, allowanceMs } = timing.stages[stage];
    return html`<tr class="${stage}"><td class="key">${STAGE_NAMES[stage]}</td>
      ${[medianMs, p95Ms, meanMs, tookMs, allowanceMs].map((ms) => html`<td>${number(ms)}</td>`)}
      <td class="wide"><div class="track"><i class="far" style="width:${share(p95Ms, scaleMs)}"></i><i style="width:${share(medianMs, scaleMs)}"></i></div></td></tr>`;
  });
  return html`<div class="scroll"><table><tr><th>Stage, in ms</th><th>Median</th><th>95%</th><th>Mean</th><th>Takes</th>
    <th>Allowance</th><th class="wide">Median and 95th percentile</th></tr>${rows}</table></div>
    <p class="faint">The first three columns are what callers waited for. “Takes” is the stage's usual time, with what other stages hid.</p>`;
}

function turnRow(turn: TunedTurn, scaleMs: number): Html {
  const { said, answer, delayMs, speechEndMs, path, hidden, seenMs } = turn;
  const bar = (kind: string) => (span: StageSpan) => {
    const place = `left:${share(span.fromMs - speechEndMs, scaleMs)};width:${share(span.toMs - span.fromMs, scaleMs)}`;
    return html`<i class="${span.stage} ${kind}" style="${place}" title="${spanText(span)} ${kind}"></i>`;
  };
  const seen =
    seenMs !== undefined &&
    html`<i class="seen" style="left:${share(seenMs, scaleMs)}" title="The far end heard a sound after ${number(seenMs)} ms"></i>`;
  return html`<div class="turn"><div><bdi title="${said}">${said}</bdi><small title="${answer}">${answer}</small></div>
    <b>${number(delayMs)} ms</b>
    <div class="track" role="img" aria-label="${path.map(spanText).join(", ")}">${path.map(bar(""))}${hidden.map(bar("hidden"))}${seen}</div></div>`;
}

function waterfalls(timing: Timing, isOpen: boolean): Html {
  const scaleMs = 1.02 * scaleOf(timing);
  const ticks = ticksOver(0, scaleMs).filter((ms) => ms < 0.9 * scaleMs);
  const rows = timing.turns.map((turn, index) => [
    turn.source !== timing.turns[index - 1]?.source && html`<p class="source">${turn.source}</p>`,
    turnRow(turn, scaleMs),
  ]);
  return html`<details ${isOpen && "open"}><summary>Each turn</summary>
    <p class="faint">Bars run from the end of the caller's speech to the answer's first word. Thin ones went on meanwhile, and cost nothing.
    ${timing.unexplained && "The upright line is when the far end first heard a sound."}</p>
    <div class="legend">${stagesOf(timing).map((stage) => html`<span class="key ${stage}">${STAGE_NAMES[stage]}</span>`)}</div>
    <div class="turn"><span></span><span></span><div class="axis">${ticks.map((ms) => html`<span style="left:${share(ms, scaleMs)}">${ms / 1000} s</span>`)}</div></div>
    ${rows}</details>`;
}

export function timingSection(timing: Timing, title: string, isOpen: boolean): Html {
  const { delay, firstSound, blame } = timing;
  const body =
    blame &&
    html`<div class="figures"><span><b>${number(delay.medianMs)} ms</b>median to the first word</span>
      <span><b>${number(delay.p95Ms)} ms</b>95th percentile</span><span><b>${number(firstSound.medianMs)} ms</b>median to any sound</span></div>
      <div class="blame ${blame.stage}"><p><b>${blameText(blame, timing)}</b></p><p>${blame.advice}</p></div>
      ${stageTable(timing)}<p class="faint">${checkText(timing)}</p>${waterfalls(timing, isOpen)}`;
  return html`<section><h2>${title}</h2><p class="faint">${countsText(timing)}</p>${body}</section>`;
}
