export const MAX_PROBLEMS = 100;

/** Mistakes in files that a user wrote, one a line, each as `file:line: what is wrong and what to do`. */
export class FileError extends Error {
  override name = "FileError";

  constructor(readonly problems: readonly string[]) {
    super(
      [...problems.slice(0, MAX_PROBLEMS), ...(problems.length > MAX_PROBLEMS ? ["There are more."] : [])].join("\n"),
    );
  }
}

/** Waits for all the readers, so that one run reports the mistakes of every file. */
export async function allFiles<const Readers extends readonly Promise<unknown>[]>(readers: Readers) {
  const problems = (await Promise.allSettled(readers)).flatMap((result) =>
    result.status === "rejected" && result.reason instanceof FileError ? result.reason.problems : [],
  );
  if (problems.length > 0) throw new FileError(problems);
  return Promise.all(readers);
}
