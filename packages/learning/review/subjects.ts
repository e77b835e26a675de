import type { Procedure } from "#core";
import { isBackchannel, plainWords, Redactor } from "#language";
import type { Cause, Finding } from "./findings/finding.ts";

/** Their subjects are somebody's own words, so the same one is worded in many ways. */
const WORDED: readonly Cause[] = ["not_understood", "missing_skill", "missing_answer", "menu_loop", "failed_errand"];

const INTRODUCTION =
  /^\W*(?:(?:hi|hello|hey|yes|yeah|um|uh)\b\W*)*(?:(?:this is|my name is|my name's|i'm|it's) \[name\]\W*(?:and )?)?/i;
const MAX_CHARACTERS = 160;

/** The step of a procedure whose question went unanswered. Its words find it even if steps have been added since. */
export function askedStep({ cause, step, subject }: Finding, procedures: readonly Procedure[]) {
  const steps = (cause === "not_understood" && procedures.find(({ name }) => name === step?.procedure)?.steps) || [];
  const said = plainWords(subject);
  const questions = steps.map((each) => ("ask" in each || "confirm" in each ? each : undefined));
  const isSaid = (each: (typeof questions)[number]) =>
    each &&
    ("ask" in each ? each.ask : each.confirm).split(/\{\{.*?\}\}/).every((part) => said.includes(plainWords(part)));
  const logged = questions[step?.at ?? 0];
  return isSaid(logged) ? logged : (questions.find(isSaid) ?? logged);
}

/** What findings are grouped by: a name that must match, or words whose meaning must. */
export function subjectOf(finding: Finding, procedures: readonly Procedure[]): { text: string; isWorded: boolean } {
  const asked = askedStep(finding, procedures);
  if (!asked) return { text: finding.subject, isWorded: WORDED.includes(finding.cause) };
  return { text: `${finding.step?.procedure}: ${"slot" in asked ? asked.slot : "read-back"}`, isWorded: false };
}

/** The words without who said them. `redactor` must write labels. */
export function gistOf(text: string, redactor = new Redactor({ labels: true })): string {
  redactor.noteSpeech(text);
  const redacted = redactor.text(text);
  const rest = redacted.replace(INTRODUCTION, "") || redacted;
  const impersonal = rest
    .split(/(?<=[.?!]) /)
    .filter((sentence) => !sentence.includes("[") && !isBackchannel(sentence));
  return (impersonal.join(" ") || rest).slice(0, MAX_CHARACTERS);
}
