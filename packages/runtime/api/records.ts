import { z } from "zod";
import { phoneNumber } from "#agent";
import { OUTCOMES } from "#core";
import { transcriptOf, transcriptView } from "../outbound/transcript.ts";
import { ApiError } from "./errors.ts";
import { byId, page, type Routes, responses } from "./routes.ts";

const callView = z.object({
  id: z.string(),
  agent: z.string(),
  from: z.string(),
  to: z.string(),
  startedAt: z.string(),
  durationMs: z.number().nullable(),
  outcome: z.enum(OUTCOMES).nullable(),
  taskId: z.string().nullable(),
});

export const callRoutes: Routes = (app, { store }, done) => {
  app.get(
    "/calls",
    {
      schema: {
        summary: "List answered calls, in both directions, the latest first",
        querystring: page,
        response: responses({ 200: z.array(callView) }),
      },
    },
    ({ query }) => store.calls(query.limit, query.after),
  );

  app.get(
    "/calls/:id",
    {
      schema: {
        summary: "Get a call, with its transcript",
        params: byId,
        response: responses({ 200: callView.extend({ transcript: transcriptView }) }),
      },
    },
    async ({ params: { id } }) => {
      const call = await store.call(id);
      if (!call) throw new ApiError(404, `There is no call ${id}.`);
      return { ...call, transcript: transcriptOf(await store.log(id)) };
    },
  );
  done();
};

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
