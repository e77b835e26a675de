import { STAGES, type Stage } from "#core";
import { Html } from "./html.ts";

/** Light, then dark. Neighbours in a waterfall differ in lightness as well as in hue. */
const COLOURS: Record<Stage, [string, string]> = {
  turnWait: ["#a3adbb", "#667285"],
  recognition: ["#0072b2", "#4ba3e3"],
  firstToken: ["#e69f00", "#f0b433"],
  thought: ["#8456c9", "#a988e6"],
  tools: ["#56b4e9", "#9bdcf5"],
  firstClause: ["#c8480b", "#ee7143"],
  synthesis: ["#009e73", "#35c59b"],
  filler: ["#dc9cc0", "#e6a9cb"],
  carrier: ["#39424f", "#d5dbe4"],
};

export const STYLE = new Html(`
:root { color-scheme: light dark; --page: light-dark(#f7f8fa, #12151a); --card: light-dark(#fff, #1a1e25);
  --text: light-dark(#1b2028, #e6e9ee); --faint: light-dark(#5b6472, #9aa3b1); --rule: light-dark(#e3e6eb, #2c323c);
  --accent: light-dark(#0b62c4, #6db3ff); --good: light-dark(#067a55, #43d3a4); }
${STAGES.map((stage) => `.${stage} { --stage: light-dark(${COLOURS[stage].join(", ")}); }`).join("\n")}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 16px; max-width: 1080px; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; line-height: 1.2; } h2 { margin: 0; font-size: 18px; }
p { margin: 8px 0; max-width: 80ch; } .faint, th, small { color: var(--faint); }
section { margin: 20px 0; padding: 20px; background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
.figures { display: flex; flex-wrap: wrap; gap: 8px 40px; margin: 16px 0; color: var(--faint); }
.figures b { display: block; font-size: 26px; line-height: 1.2; color: var(--text); }
.blame { margin: 16px 0; padding: 2px 14px; border-left: 4px solid var(--stage); }
.scroll { overflow-x: auto; margin: 12px 0; }
table { width: 100%; border-collapse: collapse; white-space: nowrap; }
th { font-weight: 500; font-size: 13px; } th, td { padding: 5px 8px; text-align: right; border-bottom: 1px solid var(--rule); }
th:first-child, td:first-child { text-align: left; padding-left: 0; } .wide { width: 40%; min-width: 120px; text-align: left; }
.chosen { color: var(--good); font-weight: 600; } .present { color: var(--accent); font-weight: 600; }
.key::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: var(--stage); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 8px 0; font-size: 13px; }
.track { position: relative; height: 14px; overflow: hidden; }
.track i { position: absolute; top: 0; height: 14px; background: var(--stage); }
.track .far { opacity: .3; }
summary { margin-top: 12px; cursor: pointer; font-weight: 600; }
.turn { display: grid; grid-template-columns: minmax(0, 5fr) 76px minmax(0, 7fr); gap: 0 14px; align-items: center;
  padding: 5px 0; border-bottom: 1px solid var(--rule); font-size: 14px; }
.turn > div > :is(bdi, small) { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.turn > b { text-align: right; font-weight: 500; }
.turn .track { height: 24px; } .turn .hidden { top: 17px; height: 5px; } .turn .seen { width: 2px; height: 24px; background: var(--text); }
.axis { position: relative; height: 18px; font-size: 12px; color: var(--faint); }
.axis span { position: absolute; padding-left: 4px; border-left: 1px solid var(--faint); white-space: nowrap; }
.source { margin: 14px 0 0; font-size: 13px; font-weight: 600; color: var(--faint); }
svg { display: block; width: 100%; min-width: 520px; max-width: 760px; font-size: 12px; }
svg text { fill: var(--faint); } svg line { stroke: var(--rule); } svg polyline { fill: none; stroke: var(--faint); }
svg circle { fill: var(--faint); opacity: .35; } svg .front { fill: var(--text); opacity: 1; }
svg :is(.chosen, .present) * { fill: currentColor; opacity: 1; font-size: 13px; }
svg :is(.chosen, .present) text { paint-order: stroke; stroke: var(--card); stroke-width: 4px; }
pre { padding: 12px; background: var(--page); border-radius: 6px; overflow-x: auto; }
@media (max-width: 640px) { section { padding: 14px; } .turn { grid-template-columns: minmax(0, 1fr) 76px; }
  .turn > :is(.track, .axis) { grid-column: 1 / -1; } }
`);
