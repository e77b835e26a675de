import table from "../../../models/phone-zones.json" with { type: "json" };

const ZONES_BY_PREFIX = new Map(
  Object.entries(table.prefixes).flatMap(([names, prefixes]) => {
    const zones = names.split(" ");
    return prefixes.split(" ").map((prefix) => [prefix, zones] as const);
  }),
);

/** Every time zone that an E.164 number may be in. An unknown area has all the zones of its calling code. */
export function zonesOf(number: string): readonly string[] {
  for (let end = number.length; end > 1; end--) {
    const zones = ZONES_BY_PREFIX.get(number.slice(1, end));
    if (zones) return zones;
  }
  return [];
}

const NORTH_AMERICAN: [RegExp, string][] = [
  [/^(e[sd]?t|eastern)\b/i, "America/New_York"],
  [/^(c[sd]?t|central)\b/i, "America/Chicago"],
  [/^(m[sd]?t|mountain)\b/i, "America/Denver"],
  [/^(p[sd]?t|pacific)\b/i, "America/Los_Angeles"],
  [/^(ak[sd]?t|alaska)\b/i, "America/Anchorage"],
  [/^(hs?t|hawaii)\b/i, "Pacific/Honolulu"],
];

/** The IANA zone that a name means. "CST" is China's too, so short names count only for a +1 number. */
export function zoneNamed(name: string, number: string): string | undefined {
  if (/^[a-z]+(?: [a-z]+)*$/i.test(name) && !/^utc$/i.test(name))
    return number.startsWith("+1") ? NORTH_AMERICAN.find(([pattern]) => pattern.test(name))?.[1] : undefined;
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: name.replaceAll(" ", "_") }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
