import { setImmediate as breathe } from "node:timers/promises";
import { z } from "zod";
import { phoneNumber } from "#agent";
import { field } from "#core";
import { ApiError } from "./errors.ts";
import { page, type Routes, responses } from "./routes.ts";

/** Live calls' audio waits while they are read. */
const NUMBERS_AT_A_TIME = 200;

async function readNumbers(written: readonly string[]): Promise<string[]> {
  const numbers: string[] = [];
  for (const [index, each] of written.entries()) {
    const { data, error } = phoneNumber.safeParse(each);
    if (error) throw new ApiError(400, `numbers.${index}: ${error.issues[0]?.message}`);
    if (numbers.push(data) % NUMBERS_AT_A_TIME === 0) await breathe();
  }
  return numbers;
}

export const doNotCallRoutes: Routes = (app, { desk: { doNotCall } }, done) => {
  const response = responses({ 204: z.undefined() });
  app.get(
    "/do-not-call",
    {
      schema: {
        summary: "List the numbers that are never called. A number is its entry's id",
        querystring: page.extend({ after: phoneNumber.optional() }),
        response: responses({
          200: z.array(z.object({ number: z.string(), reason: z.string(), addedAt: z.string() })),
        }),
      },
    },
    ({ query }) => doNotCall.list(query),
  );

  app.post(
    "/do-not-call",
    {
      schema: {
        summary: "Add numbers",
        body: z.strictObject({
          numbers: z.array(field.text).min(1).max(10_000),
          reason: z.string().min(1).max(1000).default("Added through the API."),
        }),
        response,
      },
    },
    async ({ body }, reply) => {
      await doNotCall.add(await readNumbers(body.numbers), body.reason);
      return reply.code(204).send();
    },
  );

  app.delete(
    "/do-not-call/:number",
    { schema: { summary: "Remove a number", params: z.object({ number: phoneNumber }), response } },
    async ({ params: { number } }, reply) => {
      if ((await doNotCall.remove([number])).size === 0) throw new ApiError(404, `${number} is not on the list.`);
      return reply.code(204).send();
    },
  );
  done();
};
