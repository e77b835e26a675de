import type { Sweep, SweepPoint } from "../sweep.ts";
import { counted, isSamePoint, number, rowsOf, settingsText, sweepText } from "../wording.ts";
import { type Html, html } from "./html.ts";
import { ticksOver } from "./ticks.ts";

const SIZE = { width: 760, height: 330 };
const PLOT = { left: 62, right: 690, top: 22, bottom: 286 };

function axis(values: readonly number[], from: number, to: number) {
  const ticks = ticksOver(Math.min(...values), Math.max(...values));
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  return { ticks, place: (value: number) => Math.round(from + ((value - low) / (high - low)) * (to - from)) };
}

function chart(sweep: Sweep): Html {
  const { points, front, turns } = sweep;
  const x = axis([0, ...points.map(({ cutIns }) => cutIns)], PLOT.left + 16, PLOT.right);
  const y = axis(
    points.map(({ delayMs }) => delayMs),
    PLOT.bottom,
    PLOT.top,
  );
  const dot = (point: SweepPoint, radius: number) =>
    html`<circle class="${front.some((each) => isSamePoint(each, point)) && "front"}" cx="${x.place(point.cutIns)}" cy="${y.place(point.delayMs)}" r="${radius}"><title>${number(point.delayMs)} ms, ${counted(point.cutIns, "cut-in")}: ${settingsText(point)}</title></circle>`;
  const named = rowsOf(sweep)
    .filter(({ role }) => role)
    .map(({ point, role }) => {
      const place = html`x="${x.place(point.cutIns) + 11}" y="${y.place(point.delayMs) + (role === "chosen" ? 8 : -2)}"`;
      return html`<g class="${role}">${dot(point, 7)}<text ${place}>${role}</text></g>`;
    });
  return html`<svg viewBox="0 0 ${SIZE.width} ${SIZE.height}" role="img" aria-label="Delay against cut-ins. The table below has the figures.">
    ${y.ticks.map((ms) => html`<line x1="${PLOT.left}" x2="${PLOT.right}" y1="${y.place(ms)}" y2="${y.place(ms)}"/><text x="${PLOT.left - 6}" y="${y.place(ms) + 4}" text-anchor="end">${number(ms)}</text>`)}
    ${x.ticks.map((count) => html`<text x="${x.place(count)}" y="${PLOT.bottom + 18}" text-anchor="middle">${count}</text>`)}
    <text x="${(PLOT.left + PLOT.right) / 2}" y="${SIZE.height - 6}" text-anchor="middle">Turns cut in on, of ${turns}</text>
    <text transform="translate(12 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)" text-anchor="middle">Mean delay, ms</text>
    <polyline points="${front.map(({ cutIns, delayMs }) => `${x.place(cutIns)},${y.place(delayMs)}`).join(" ")}"/>
    ${points.map((point) => dot(point, 3.5))}${named}</svg>`;
}

export function sweepSection(sweep: Sweep & { cutInPriceMs: number }): Html {
  const rows = rowsOf(sweep).map(({ point: { delayMs, cutIns, settings }, role }) => {
    const cells = [number(delayMs), cutIns, ...Object.values(settings)].map((cell) => html`<td>${cell}</td>`);
    return html`<tr class="${role}"><td>${role}</td>${cells}</tr>`;
  });
  const keys = Object.keys(sweep.present.settings).map((key) => html`<th>${key}</th>`);
  return html`<section><h2>Delay against cut-ins</h2><p class="faint">${sweepText(sweep)}</p><p><b>${sweep.reason}</b></p>
    <div class="scroll">${chart(sweep)}</div>
    <div class="scroll"><table><tr><th>The front</th><th>Delay, ms</th><th>Cut-ins</th>${keys}</tr>${rows}</table></div></section>`;
}
