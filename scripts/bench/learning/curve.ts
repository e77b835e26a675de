export interface Figures {
  success: number;
  menuSeconds: number;
}

const PANEL = { width: 360, left: 46, right: 14, top: 58, bottom: 214 };
/** Mid tones, which can be read on a light page and on a dark one. */
const INK = "#7d8590";
const ARMS = [
  { key: "unlearned", name: "Learning off", stroke: 'stroke="#c8762b" stroke-dasharray="5 4"', fill: "#c8762b" },
  { key: "learned", name: "Learning on", stroke: 'stroke="#2f81f7"', fill: "#2f81f7" },
] as const;

type Curves = Record<(typeof ARMS)[number]["key"], readonly Figures[]>;

function panelOf(curves: Curves, changedAt: number, of: keyof Figures): string {
  const highest = Math.max(...Object.values(curves).flatMap((curve) => curve.map((point) => point[of])));
  const step = of === "success" ? 0.25 : 5 * Math.ceil(highest / 20);
  const slot = (PANEL.width - PANEL.left - PANEL.right) / curves.learned.length;
  const x = (call: number) => Math.round(PANEL.left + (call - 0.5) * slot);
  const y = (value: number) => Math.round(PANEL.bottom - ((PANEL.bottom - PANEL.top) * value) / (4 * step));
  const text = (left: number, top: number, anchor: string, words: string | number) =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}">${words}</text>`;
  const title = of === "success" ? "Errands done" : "Time in menus";
  const parts = [
    `<text x="${PANEL.left}" y="22" font-size="15" font-weight="600">${title}</text>`,
    ...[0, 1, 2, 3, 4].flatMap((tick) => [
      `<path d="M${PANEL.left} ${y(tick * step)}H${PANEL.width - PANEL.right}" stroke="${INK}" opacity=".25"/>`,
      text(PANEL.left - 6, y(tick * step) + 4, "end", of === "success" ? `${tick * 25}%` : `${tick * step} s`),
    ]),
    ...curves.learned.map((_, at) => text(x(at + 1), PANEL.bottom + 18, "middle", `Call ${at + 1}`)),
    `<path d="M${x(changedAt - 0.5)} ${PANEL.top - 10}V${PANEL.bottom}" stroke="${INK}" stroke-dasharray="2 3"/>`,
    text(x(changedAt - 0.5), PANEL.top - 15, "middle", "The menus change"),
    ...ARMS.flatMap(({ key, stroke, fill }) => {
      const points = curves[key].map((point, at) => [x(at + 1), y(point[of])]);
      return [
        `<polyline points="${points.join(" ")}" fill="none" stroke-width="2" ${stroke}/>`,
        ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3.5" fill="${fill}"/>`),
      ];
    }),
  ];
  return parts.join("\n");
}

/** Success and time in menus, call by call, as a picture. */
export function curveOf(curves: Curves, changedAt: number): string {
  const legend = ARMS.map(({ name, stroke }, at) => {
    const left = PANEL.left + (1 - at) * 130;
    return `<path d="M${left} 256h24" stroke-width="2" ${stroke}/><text x="${left + 30}" y="260">${name}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * PANEL.width} 272" width="${2 * PANEL.width}" font-family="system-ui, sans-serif" font-size="12" fill="${INK}" role="img">
<title>Errands done and time in menus, by call, with learning on and off</title>
${panelOf(curves, changedAt, "success")}
<g transform="translate(${PANEL.width})">
${panelOf(curves, changedAt, "menuSeconds")}
</g>
${legend.join("\n")}
</svg>
`;
}
