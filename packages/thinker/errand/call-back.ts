import type { View } from "#core";
import { findValues, localTime, plainWords } from "#language";

const CALL_BACK =
  /\b(?:call|ring|try|phone)(?: (?:me|us|him|her|them))? (?:back|again|later|tomorrow|after|at|on|in|next)\b|\b(?:not a good|a bad) time\b/;
const DAY_PARTS: Record<string, string> = { morning: "10:00", afternoon: "14:00", evening: "18:00", tonight: "18:00" };
const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000 };

/** "If you have any questions, call us back" is a farewell. */
export function asksForCallBack(text: string): boolean {
  const words = plainWords(text);
  return (
    CALL_BACK.test(words) &&
    !/\b(?:if (?:you|there)|feel free|any ?time|don't hesitate|call ?back number)\b/.test(words)
  );
}

/** The moment that the words name, if any. They are read in the agent's time zone. */
export function callBackTime(text: string, { now, call }: View): string | undefined {
  const context = { today: localTime(now, call.timezone).date, asked: true };
  const [, count = "", unit = ""] = /\bin (?:about )?(.+?) (minute|hour)s?\b/.exec(plainWords(text)) ?? [];
  const amount =
    count === "half an"
      ? 0.5
      : /^an?$/.test(count)
        ? 1
        : Number(findValues(count, { kind: "number" }, context)[0]?.value);
  if (amount > 0) return new Date(now.getTime() + amount * (UNIT_MS[unit] ?? 0)).toISOString();

  const date = findValues(text, { kind: "date" }, { ...context, asked: false })[0]?.value;
  const part = DAY_PARTS[/morning|afternoon|evening|tonight/.exec(text.replace(/good \w+/i, ""))?.[0] ?? ""];
  const time =
    findValues(text, { kind: "time" }, { ...context, asked: /\b(?:at|after|around)\b/.test(text) })[0]?.value ?? part;
  if (!date && !time) return undefined;
  const asUtc = Date.parse(`${date ?? context.today}T${time ?? DAY_PARTS.morning}Z`);
  const there = localTime(new Date(asUtc), call.timezone);
  const atMs = 2 * asUtc - Date.parse(`${there.date}T${there.time}Z`);
  return Number.isNaN(atMs)
    ? undefined
    : new Date(atMs > now.getTime() || date ? atMs : atMs + 86_400_000).toISOString();
}
