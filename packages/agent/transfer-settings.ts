import { z } from "zod";
import { type Destination, FALLBACK, field, OWNER } from "#core";
import { dialRules } from "./dial-rules.ts";
import type { DialSettings } from "./dial-settings.ts";
import { phoneNumber } from "./phone-number.ts";
import type { Located } from "./yaml-file.ts";

const SIP = /^sips?:/i;

const destination = z
  .preprocess(
    (given) => (typeof given === "object" ? given : { [SIP.test(String(given)) ? "sip" : "number"]: given }),
    z.strictObject({
      number: phoneNumber.optional(),
      extension: field.text
        .pipe(z.string().regex(/^[\d*#w]{1,20}$/, '"extension" takes the keys 0 to 9, * and #, and w for a pause.'))
        .optional(),
      sip: field.text
        .pipe(z.string().regex(/^sips?:[^\s@]+@\S+$/i, '"sip" takes an address such as sip:desk@example.com.'))
        .optional(),
      warm: field.flag.default(false),
      description: field.text.optional(),
    }),
  )
  .transform(({ number, extension, sip, ...rest }, context) => {
    const to: Destination | undefined = sip
      ? number || extension
        ? undefined
        : { sip }
      : number
        ? { number, extension }
        : undefined;
    if (to) return { to, ...rest };
    context.addIssue({
      code: "custom",
      message: 'a destination has either "number", with "extension" if need be, or "sip".',
    });
    return z.NEVER;
  });

/** The key of agent.md that names where calls may be put through to. */
export const transferSettings = { transfers: z.record(z.string(), destination).default({}) };

interface Settings {
  numbers: string[];
  dial: DialSettings;
  fallback?: string;
  transfers: z.infer<typeof transferSettings.transfers>;
}

/** An agent that names no number or country of its own is at home where its destination is. */
export function transferProblems({ value: settings, locate }: Located<Settings>): string[] {
  const { numbers, fallback, transfers } = settings;
  const refusalOf = (to: Destination) =>
    dialRules(settings, numbers.length === 0 && "number" in to ? to.number : undefined).refusalOf(to);
  const problems = [
    ...Object.entries(transfers).map(([name, { to }]) => ({
      path: ["transfers", name],
      problem: [FALLBACK, OWNER].includes(name) ? `the name "${name}" is taken. Choose another.` : refusalOf(to),
    })),
    { path: [FALLBACK], problem: fallback && refusalOf({ number: fallback }) },
  ];
  return problems.flatMap(({ path, problem }) => (problem ? `${locate(path)}: ${problem}` : []));
}
