import { z } from "zod";
import { field } from "#core";
import { isEnglish } from "#language";

const NOTICE = "This call is recorded.";

/** A recording is its notice, so there is no way to ask for one without the other. */
export const recordingSchema = z
  .union([field.flag, z.strictObject({ notice: field.text })])
  .transform((given) => (given === true ? { notice: NOTICE } : given || undefined))
  .optional();

/** Refuses a notice from which the far end would not learn that the call is recorded. */
export function checkNotice(
  { recording, language }: { recording?: { notice: string }; language: string },
  context: z.RefinementCtx,
): void {
  if (!recording) return;
  const refuse = (message: string) => context.addIssue({ code: "custom", path: ["recording"], message });
  const words = recording.notice.replace(/\[[^[\]]*\]/g, "");
  if (!isEnglish(language) && recording.notice === NOTICE)
    refuse(`an agent in "${language}" needs its own words for the notice, as in "recording: { notice: … }".`);
  else if (!(isEnglish(language) ? /\brecord/i : /\p{L}/u).test(words))
    refuse(`the "notice" must say that the call is recorded, as in "${NOTICE}"`);
}
