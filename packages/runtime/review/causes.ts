import { FileError } from "#agent";
import { suggestion, valueAt } from "#language";
import { CAUSES } from "#learning";
import type { ScenarioFile } from "../scenario-files.ts";

/** A misspelt cause under `neverFinds` would pass for ever. */
export function checkCauses({ value, locate }: ScenarioFile): void {
  const paths = [...value.steps.map((_, index) => ["steps", index, "expect"]), ["expect"]];
  const problems = paths.flatMap((path) =>
    ((valueAt(value, `${path.join(".")}.neverFinds`) ?? []) as string[])
      .filter((cause) => !CAUSES.some((known) => known === cause))
      .map((cause) => `${locate([...path, "neverFinds"])}: unknown cause "${cause}". ${suggestion(cause, CAUSES)}`),
  );
  if (problems.length > 0) throw new FileError(problems);
}
