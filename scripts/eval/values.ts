import { join } from "node:path";
import { SURE_OF_VALUE } from "#core";
import { answerIn, digitRuns, type Expectation, plainWords, replaceRuns } from "#language";
import { hear } from "#runtime";
import { type LabelledClip, readClips } from "../clips.ts";
import { type Evaluate, type Evaluation, type Figure, share } from "./figure.ts";

interface Result {
  group: string;
  right: boolean;
  unsure: boolean;
}

/** What a clip of each kind answers. All others are spelled. */
const ASKED: Record<string, Expectation> = {
  "": { kind: "digits" },
  phone_number: { kind: "digits" },
  zip_code: { kind: "digits" },
  street_number: { kind: "digits" },
  date: { kind: "date", past: true },
};

/** The words, letters and digits in order, however they are written or spaced. The letter O counts as a zero. */
function charactersOf(text: string): string {
  const written = replaceRuns(text, digitRuns(text), ({ digits }) => ` ${digits} `);
  return plainWords(written)
    .replace(/\boh\b/g, "o")
    .replaceAll(" ", "")
    .replaceAll("o", "0");
}

/** The whole transcript must be right. Only a date may be in another form, if it is the same day. */
function isRight(said: string, heard: string, expected: Expectation): boolean {
  const day = expected.kind === "date" ? answerIn(said, expected) : undefined;
  return charactersOf(said) === charactersOf(heard) || (day !== undefined && day === answerIn(heard, expected));
}

async function resultOf({ samples, text, kind }: LabelledClip, { speech, show }: Evaluation): Promise<Result> {
  const expected = ASKED[kind] ?? { kind: "spelling" };
  const turns = [];
  for await (const event of hear(speech, samples, { expected })) if (event.type === "speak_end") turns.push(event);
  const heard = turns.map((turn) => turn.text).join(" ");
  // A lone "oh" is no answer to a request for a digit.
  const right = kind === "" ? answerIn(heard, expected) === answerIn(text, expected) : isRight(text, heard, expected);
  const unsure =
    answerIn(heard, expected) === undefined || turns.some(({ confidence = 1 }) => confidence < SURE_OF_VALUE.quiet);
  if (!right) show(`said: ${text}; heard: ${heard}${unsure ? " (unsure)" : ""}`);
  return { group: kind.replace(/^spelled.*/, "spelled words").replaceAll("_", " "), right, unsure };
}

function figureOf(what: string, results: readonly Result[], target?: number): Figure {
  const right = results.filter((result) => result.right).length;
  const aim = target && { target: `${target}%`, met: 100 * right >= target * results.length };
  return { what, measured: share(right, results.length), ...aim };
}

export const evaluate: Evaluate = async (evaluation) => {
  const clips = (
    await Promise.all(["digits", "spelling"].map((set) => readClips(join(evaluation.corpus, set))))
  ).flat();
  const results: Result[] = [];
  for (const clip of clips) evaluation.progress(results.push(await resultOf(clip, evaluation)), clips.length);

  const within = (group: string) => results.filter((result) => result.group === group);
  const spelling = results.filter(({ group }) => group !== "");
  const caught = (right: boolean) => {
    const those = results.filter((result) => result.right === right && result.group !== "command or code");
    return share(those.filter(({ unsure }) => unsure).length, those.length);
  };
  return [
    figureOf("Single digits right", within(""), 92),
    figureOf("spelling/ wholly right", spelling, 88),
    ...[...new Set(spelling.map(({ group }) => group))].map((group) => figureOf(`  ${group}`, within(group))),
    { what: "Wrong values that are read back or asked for again", measured: caught(false) },
    { what: "Right values that are read back", measured: caught(true) },
  ];
};
