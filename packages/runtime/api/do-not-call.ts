import { z } from "zod";
import { phoneNumber } from "#agent";
import { ApiError } from "./errors.ts";
import { page, type Routes, responses } from "./routes.ts";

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
          numbers: z.array(phoneNumber).min(1).max(10_000),
          reason: z.string().min(1).max(1000).default("Added through the API."),
        }),
        response,
      },
    },
    async ({ body }, reply) => {
      await doNotCall.add(body.numbers, body.reason);
      return reply.code(204).send();
    },
  );

  app.delete(
    "/do-not-call/:number",
    { schema: { summary: "Remove a number", params: z.object({ number: phoneNumber }), response } },
    async ({ params: { number } }, reply) => {
      if (!(await doNotCall.remove(number))) throw new ApiError(404, `${number} is not on the list.`);
      return reply.code(204).send();
    },
  );
  done();
};
