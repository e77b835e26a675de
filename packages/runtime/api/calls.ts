import { Readable } from "node:stream";
import { z } from "zod";
import { type CallEvent, OUTCOMES } from "#core";
import { type Store, withPreviews } from "#store";
import { transcriptOf, transcriptView } from "../outbound/transcript.ts";
import { callView } from "../records/views.ts";
import { ApiError } from "./errors.ts";
import { byId, flag, moment, page, type Routes, responses } from "./routes.ts";

/** Proxies close a stream that stays silent. */
const KEEP_ALIVE_MS = 15_000;

const text = z.string().max(200).optional();

const search = page.extend({
  q: text.describe('Starts of words and "phrases", all of which were said; or a number; or a call\'s id.'),
  number: text.describe("Any part of either side's number, however it is punctuated."),
  agent: text,
  outcome: z.enum(OUTCOMES).optional(),
  direction: callView.shape.direction.optional(),
  live: flag.optional(),
  since: moment.optional(),
  until: moment.optional().describe("The first moment that is left out."),
  taskId: text,
  campaignId: text,
});

const skipping = z.strictObject({
  skip: z.coerce.number().int().min(0).max(1e9).default(0).describe("How many events to leave out at the start."),
});

export async function callWithId(store: Store, id: string) {
  const call = await store.call(id);
  if (!call) throw new ApiError(404, `There is no call ${id}.`);
  return call;
}

async function* jsonList(pages: AsyncIterable<string[]>): AsyncIterable<string> {
  let before = "[";
  for await (const items of pages) {
    yield before + items.join(",");
    before = ",";
  }
  yield before === "[" ? "[]" : "]";
}

async function* serverSentEvents(looks: AsyncIterable<CallEvent[]>): AsyncIterable<string> {
  let sentMs = -Infinity;
  for await (const events of looks) {
    if (events.length === 0 && performance.now() - sentMs < KEEP_ALIVE_MS) continue;
    sentMs = performance.now();
    yield events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") || ":\n\n";
  }
}

export const callRoutes: Routes = (app, { store }, done) => {
  app.get(
    "/calls",
    {
      schema: {
        summary: "List or search answered calls, in both directions, the latest first",
        querystring: search,
        response: responses({ 200: z.array(callView) }),
      },
    },
    ({ query: { limit, since, until, ...query } }) =>
      store.calls(limit, { ...query, since: since?.toISOString(), until: until?.toISOString() }),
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
      const call = await callWithId(store, id);
      const [previewed] = await withPreviews(store.db, [call]);
      return { ...call, preview: previewed?.preview ?? "", transcript: transcriptOf(await store.log(id)) };
    },
  );

  app.get(
    "/calls/:id/log",
    { schema: { summary: "Get a call's events so far, as a list", params: byId, querystring: skipping } },
    async ({ params: { id }, query }, reply) => {
      await callWithId(store, id);
      return reply
        .type("application/json; charset=utf-8")
        .send(Readable.from(jsonList(store.logPages(id, query.skip))));
    },
  );

  app.get(
    "/calls/:id/events",
    { schema: { summary: "Follow a call as server-sent events, until it ends", params: byId, querystring: skipping } },
    async ({ params: { id }, query }, reply) => {
      await callWithId(store, id);
      const gone = new AbortController();
      reply.raw.on("close", () => gone.abort());
      const events = serverSentEvents(store.follow(id, query.skip, gone.signal));
      return reply.type("text/event-stream").send(Readable.from(events));
    },
  );

  app.post(
    "/calls/:id/hang-up",
    {
      schema: {
        summary: "Have the agent say goodbye and end a live call, on whichever server",
        params: byId,
        response: responses({ 202: z.undefined() }),
      },
    },
    async ({ params: { id } }, reply) => {
      await callWithId(store, id);
      if (!(await store.stop(id))) throw new ApiError(409, `The call ${id} is not live on any server.`);
      return reply.code(202).send();
    },
  );
  done();
};
