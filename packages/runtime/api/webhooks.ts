import { z } from "zod";
import { byId, page, type Routes, responses } from "./routes.ts";

export const webhookRoutes: Routes = (app, { desk: { outbox } }, done) => {
  const undelivered = z.object({
    id: z.string(),
    type: z.string(),
    timestamp: z.string(),
    data: z.unknown(),
    tries: z.int(),
    lastError: z.string().nullable(),
    nextTryAt: z.string().nullable().describe("Null once sending has been given up."),
  });
  app.get(
    "/webhooks",
    {
      schema: {
        summary: "List the results that no receiver has taken yet, the oldest first",
        querystring: page,
        response: responses({ 200: z.array(undelivered) }),
      },
    },
    ({ query }) => outbox.list(query),
  );

  app.post(
    "/webhooks/:id/retry",
    { schema: { summary: "Send one again now", params: byId, response: responses({ 204: z.undefined() }) } },
    async ({ params }, reply) => {
      await outbox.retry(params.id);
      return reply.code(204).send();
    },
  );
  done();
};
