import { dollars, type FullCard, holding } from "./card.ts";
import { idOf, needsApproval } from "./lines.ts";
import type { Support } from "./tally.ts";
import { type CardLine, type CardSummary, type PriceRange, SECTIONS, type Section, type Statistics } from "./views.ts";

const ADVICE = `<!-- Change, add or delete any line, and it stays as you leave it. Only the lines that start with ">" are written
afresh. Leave the last comment in place: it shows sealine what you changed. -->`;
const SUMMARY_ADVICE = "<!-- This summary is written afresh from the cards. Correct those instead. -->";

/** Words from a call can open no link, tag, comment or heading. */
const inert = (text: string) => text.replace(/\s+/g, " ").replace(/[\\<>*_`]|\](?=[(:])|^#/g, "\\$&");

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const clock = (ms: number) =>
  `${Math.floor(Math.round(ms / 1000) / 60)}:${String(Math.round(ms / 1000) % 60).padStart(2, "0")}`;

export function sayStatistics({ calls, succeeded, successRate, meanDurationMs, meanHoldMs }: Statistics): string {
  if (successRate === null) return "No calls yet.";
  const percent = Number((100 * successRate).toFixed(1));
  const hold = meanHoldMs ? `, with ${clock(meanHoldMs)} on hold` : "";
  return `${succeeded} of ${counted(calls, "call")} succeeded (${percent}%). A call takes ${clock(meanDurationMs ?? 0)} on average${hold}.`;
}

export function sayPrices({ count, lowest, highest }: PriceRange): string {
  const range = lowest === highest ? dollars(lowest) : `from ${dollars(lowest)} to ${dollars(highest)}`;
  return `${counted(count, "price")} seen, ${range}.`;
}

function saySupport({ calls, evidence: [latest] }: Support): string {
  const where = latest
    ? `, last on ${latest.startedAt.slice(0, 10)} (call ${latest.callId} at ${clock(latest.atMs)})`
    : "";
  return `${counted(calls, "call")}${where}${latest?.quote ? `: "${inert(latest.quote)}"` : ""}`;
}

function linesFor(line: CardLine): string[] {
  const { section, text, state, calls, against } = line;
  const opposed =
    against &&
    `${section === "asks" || section === "form" ? "Done without it" : "Contradicted"} in ${saySupport(against)}`;
  if (state === "holds")
    return [
      `- ${inert(text)}`,
      ...[calls > 0 && saySupport(line), opposed].flatMap((note) => (note ? `  > ${note}` : [])),
    ];
  // A model can read this file, so what was never approved or has been struck out stays out of it.
  if (state !== "outdated" || needsApproval(line)) return [];
  return ["", `> No longer so: ${inert(text)} (${saySupport(line)}). ${opposed}`, ""];
}

export function cardFile({ card, struck }: FullCard): string {
  const { errand, company, statistics, prices, lines } = card;
  const waiting = lines.filter(({ state }) => state === "waiting").length;
  const sections = (Object.keys(SECTIONS) as Section[]).flatMap((section) => {
    const body = lines.flatMap((line) => (line.section === section ? linesFor(line) : []));
    if (section === "price" && prices?.count) body.push(`  > ${sayPrices(prices)}`);
    const isOffered = ["asks", "rules", "notes"].includes(section) && company !== null;
    return section !== "errand" && (body.length > 0 || isOffered) ? [`## ${SECTIONS[section]}`, "", ...body, ""] : [];
  });
  const shown = lines.filter(({ state, section }) => state === "holds" && section !== "errand");
  const title = { id: idOf({ section: "errand", text: errand }), by: holding(card, "errand").at(-1)?.by ?? "calls" };
  const idsBy = (by: string) => [title, ...shown].flatMap((line) => (line.by === by ? `${line.id} ` : [])).join("");
  const text = [
    ...[`# ${inert(errand)}`, "", ADVICE, ""],
    `> ${company ? `Calls to ${company}` : "Calls of campaigns"}. ${sayStatistics(statistics)}`,
    waiting > 0 ? `> Waiting for approval: ${waiting}. "sealine approve" lists what.` : [],
    ...["", ...sections],
    `<!-- learned: ${idsBy("calls")}| yours: ${idsBy("owner")}| struck: ${struck.map((id) => `${id} `).join("")}-->\n`,
  ];
  return text
    .flat()
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}

export function summaryFile({ of, title, statistics, prices, asks, cards }: CardSummary): string {
  const isShared = of === "errand";
  const companies = new Set(cards.map(({ company }) => company)).size;
  const text = [
    `# ${isShared ? `${title}, at ${companies === 1 ? "1 company" : `${companies} companies`}` : `All calls to ${title}`}`,
    SUMMARY_ADVICE,
    sayStatistics(statistics),
    asks.length > 0 &&
      `## ${isShared ? "Most ask for" : SECTIONS.asks}\n\n${asks.map((ask) => `- ${inert(ask)}`).join("\n")}`,
    prices && `## ${SECTIONS.price}\n\n${dollars(prices.usual)}, the median of ${prices.count} companies.`,
    !isShared &&
      `## Errands\n\n${cards.map((card) => `- ${inert(card.errand)}. ${sayStatistics(card.statistics)}`).join("\n")}`,
  ];
  return `${text.filter(Boolean).join("\n\n")}\n`;
}

export function isSummary(text: string): boolean {
  return text.includes(SUMMARY_ADVICE);
}
