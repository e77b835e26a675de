import { z } from "zod";
import { field } from "#core";
import { suggestion } from "#language";
import { VOICES } from "#voice";

/** Text is spoken, but for the word "beep". */
const sound = z.preprocess(
  (given) => (typeof given === "object" ? given : given === "beep" ? { beepMs: 400 } : { say: given }),
  z
    .strictObject({
      say: field.text.optional(),
      audio: field.text.optional(),
      musicMs: field.durationMs.max(600_000).optional(),
      pauseMs: field.durationMs.max(600_000).optional(),
      beepMs: field.durationMs.max(10_000).optional(),
    })
    .refine(
      ({ audio, musicMs, ...rest }) => Object.keys(rest).length + Number((audio ?? musicMs) !== undefined) === 1,
      "a sound is one of: say, audio, musicMs, pauseMs, beepMs.",
    ),
);

export const sounds = field.list(sound);
export type Sound = z.infer<typeof sound>;

const branches = z.record(z.string(), field.text).default({});

const line = z
  .strictObject({
    say: sounds.optional(),
    ask: sounds.optional(),
    needs: field.list(field.text).default([]),
    words: branches,
  })
  .refine(({ say, ask }) => !say !== !ask, 'a line has either "say" or "ask".');

const KINDS = ["menu", "hold", "voicemail", "screener", "person"] as const;

const scene = z
  .strictObject({
    menu: sounds.optional(),
    intro: sounds.default([]),
    interruptible: field.flag.default(true),
    keys: branches.refine(
      (keys) => Object.keys(keys).every((key) => /^[\d*#]+$/.test(key)),
      '"keys" are 0 to 9, * and #.',
    ),
    words: branches,
    hold: sounds.optional(),
    music: field.text.optional(),
    forMs: field.durationMs.default(60_000),
    everyMs: field.durationMs.min(1000).max(600_000).default(25_000),
    voicemail: sounds.optional(),
    screener: sounds.optional(),
    person: z.array(line).optional(),
    voice: z.enum(VOICES).optional(),
    next: field.text.optional(),
  })
  .refine((given) => KINDS.filter((kind) => given[kind]).length === 1, `a scene is one of: ${KINDS.join(", ")}.`);

export type Scene = z.infer<typeof scene>;
export type PersonLine = z.infer<typeof line>;

/** A company's file. The call begins at its first scene. */
export const companySchema = z
  .strictObject({
    number: field.text,
    voice: z.enum(VOICES).default("john"),
    scenes: z.record(z.string().regex(/^\D/, "a scene's name cannot start with a digit."), scene),
  })
  .superRefine(({ scenes }, context) => {
    const names = Object.keys(scenes);
    if (names.length === 0) context.addIssue({ code: "custom", path: ["scenes"], message: "a company needs a scene." });
    for (const [name, { keys, words, next, person = [] }] of Object.entries(scenes)) {
      const targets = [keys, words, { next }, ...person.map((each) => each.words)].flatMap((each) =>
        Object.values(each ?? {}),
      );
      for (const target of targets.filter((each) => each !== undefined && !names.includes(each))) {
        const message = `unknown scene "${target}". ${suggestion(String(target), names)}`;
        context.addIssue({ code: "custom", path: ["scenes", name], message });
      }
    }
  });

export type Company = z.infer<typeof companySchema>;
