import { Readable } from "node:stream";
import { z } from "zod";
import { answerInput, factsInput, type Progress, TASK_STATUSES, taskInput, taskView } from "#dialer";
import { taskReport, withTranscripts } from "../outbound/transcript.ts";
import { agentNamed, requireDialling } from "./agents.ts";
import { agentName, byId, once, page, type Routes, responses } from "./routes.ts";

async function* serverSentEvents(progress: AsyncIterable<Progress>): AsyncIterable<string> {
  for await (const each of progress) yield `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`;
}

export const taskRoutes: Routes = (app, parts, done) => {
  const { tasks } = parts.desk;
  const response = responses({ 200: taskView });

  app.post(
    "/tasks",
    {
      schema: {
        summary: "Place a call",
        headers: once,
        body: taskInput.extend({ agent: agentName }),
        response: responses({ 201: taskView }),
      },
    },
    async ({ body, headers }, reply) => {
      const agent = agentNamed(parts, body.agent).name;
      await requireDialling(parts, agent);
      const task = await tasks.create({ ...body, agent }, { idempotencyKey: headers["idempotency-key"] });
      return reply.code(201).send(task);
    },
  );

  app.get(
    "/tasks",
    {
      schema: {
        summary: "List tasks, the latest first",
        querystring: page.extend({ status: z.enum(TASK_STATUSES).optional() }),
        response: responses({ 200: z.array(taskView) }),
      },
    },
    ({ query }) => tasks.list(query),
  );

  app.get(
    "/tasks/:id",
    { schema: { summary: "Get a task, with transcripts", params: byId, response: responses({ 200: taskReport }) } },
    async ({ params }) => withTranscripts(await tasks.get(params.id), parts.store),
  );

  app.get(
    "/tasks/:id/events",
    { schema: { summary: "Follow a task as server-sent events, until it has a result", params: byId } },
    async ({ params }, reply) => {
      await tasks.get(params.id);
      const gone = new AbortController();
      reply.raw.on("close", () => gone.abort());
      return reply
        .type("text/event-stream")
        .send(Readable.from(serverSentEvents(tasks.follow(params.id, gone.signal))));
    },
  );

  app.post(
    "/tasks/:id/answers/:questionId",
    {
      schema: {
        summary: "Answer a question that the agent has on its live call",
        params: byId.extend({ questionId: z.string() }),
        body: answerInput,
        response,
      },
    },
    async ({ params, body }) => {
      await tasks.answer(params.id, params.questionId, body);
      return tasks.get(params.id);
    },
  );

  app.post(
    "/tasks/:id/resume",
    { schema: { summary: "Call again, with any further facts", params: byId, body: factsInput.nullish(), response } },
    async ({ params, body }) => {
      await requireDialling(parts, (await tasks.get(params.id)).agent);
      return tasks.resume(params.id, body ?? undefined);
    },
  );

  app.post(
    "/tasks/:id/cancel",
    { schema: { summary: "Stop a task, and end its live call", params: byId, response } },
    ({ params }) => tasks.cancel(params.id),
  );
  done();
};
