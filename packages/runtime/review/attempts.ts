import { historyOf } from "#core";
import type { ScenarioFile } from "../scenario-files.ts";
import type { SimulationResult } from "../simulate.ts";
import type { Rollout } from "./training/rollouts.ts";

export interface Attempt {
  /** From 1. */
  attempt: number;
  result: SimulationResult;
  /** Absent if no language model took part. */
  rollout?: Rollout;
}

/** The latest attempts are told of, and each only so far, so that the prompt stays short. */
const MAX_RECALLED = 4;
const MAX_LINE_CHARACTERS = 400;

function accountOf({ attempt, result, rollout }: Attempt): string {
  const calls = historyOf(result.log).entries.flatMap((entry) =>
    entry.role === "tool" ? `${entry.name} ${JSON.stringify(entry.args)}` : [],
  );
  const grades = rollout?.steps.flatMap(({ toolCalls }) => toolCalls).filter(({ grade }) => grade !== "right") ?? [];
  const lines = [
    `Tools that you called: ${calls.join("; ") || "none"}.`,
    // To name a phrase that the model must or must not see would decide that check.
    ...result.failures
      .filter((failure) => !failure.includes("request to the model"))
      .map((failure) => failure.replace(/^.*?: /, "")),
    ...grades.map(({ name, grade }) => `Your call of ${name} was judged: ${grade.replace("_", " ")}.`),
    ...(rollout && rollout.reward.firstThought < 1 ? ["You thought for too long before your first words."] : []),
  ];
  return [`Attempt ${attempt}:`, ...lines.map((line) => line.slice(0, MAX_LINE_CHARACTERS))].join("\n- ");
}

function feedbackFrom(earlier: readonly string[]): string {
  const text = [
    "Feedback: you have tried this call before, and failed. Do better this time.",
    ...earlier.slice(-MAX_RECALLED),
  ];
  // Instructions are a template.
  return text.join("\n\n").replace(/\{(?=\{)/g, "{ ");
}

/** Runs a scenario until it passes, at most `times`. Each attempt after the first is told what went wrong before. */
export async function* attemptsAt(
  { name, value }: ScenarioFile,
  times: number,
  run: (feedback: string | undefined) => Promise<SimulationResult>,
): AsyncIterable<Attempt> {
  const reference = [...value.steps, value].flatMap(({ expect }) => expect?.tools ?? []);
  const earlier: string[] = [];
  for (let attempt = 1; attempt <= times; attempt++) {
    const result = await run(earlier.length > 0 ? feedbackFrom(earlier) : undefined);
    const passed = result.failures.length === 0;
    const hasModel = result.log.some(({ type }) => type === "request");
    const scored = hasModel
      ? (await import("./training/rollouts.ts")).rolloutOf(result.log, { passed, reference })
      : undefined;
    const made = { attempt, result, rollout: scored && { scenario: name, attempt, ...scored } };
    yield made;
    // Only a model can take advice.
    if (passed || !hasModel) return;
    earlier.push(accountOf(made));
  }
}
