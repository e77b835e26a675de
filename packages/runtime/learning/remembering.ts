import type { Agent } from "#agent";
import { type Clock, causeOf, type Toolbox } from "#core";
import { earlierCallsOf, personIn } from "#learning";
import type { Db } from "#store";

/**
 * Adds a person's earlier calls to the result of the check that has just passed them. Until then they are not even
 * read, and caller ID plays no part.
 */
export function remembering({ name, tools, learn }: Agent, db: Db, clock: Clock, onProblem: (message: string) => void) {
  const onError = (error: unknown) => onProblem(`Cannot recall the earlier calls of a caller: ${causeOf(error)}`);
  const checks = learn ? tools.flatMap((tool) => (tool.verifies ? tool.name : [])) : [];
  return (toolbox: Toolbox): Toolbox => ({
    async run(request, context) {
      const result = await toolbox.run(request, context);
      if (result.status !== "ok" || !checks.includes(request.name)) return result;
      const person = personIn(result.value);
      const earlierCalls = person && (await clock.job(earlierCallsOf(db, name, person)).catch(onError));
      return earlierCalls ? { ...result, value: { earlierCalls, ...Object(result.value) } } : result;
    },
  });
}
