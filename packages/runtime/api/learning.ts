import { z } from "zod";
import { briefingView, taskInput } from "#dialer";
import { approvalView, cardView, correctionInput, debriefView, summaryView } from "#learning";
import { agentNamed } from "./agents.ts";
import { agentName, byId, page, type Routes, responses } from "./routes.ts";

const ofAgent = z.strictObject({ agent: z.string().optional().describe("Without it, every agent's.") });
const learnt = z.object({ agent: z.string(), read: z.int(), waiting: z.int() });

export const learningRoutes: Routes = (app, parts, done) => {
  const { learning, desk } = parts;

  app.get(
    "/cards",
    {
      schema: {
        summary: "List cards: what calls have taught of each company and errand",
        querystring: page.extend({ ...ofAgent.shape, company: z.string().optional() }),
        response: responses({ 200: z.array(cardView) }),
      },
    },
    async ({ query: { agent, company, after, limit } }) => {
      // A plus that was not escaped arrives as a space.
      const number = company && `+${company.replace(/\D/g, "")}`;
      const cards = (await learning.cards(agent)).filter((card) => !number || card.company === number);
      const start = cards.findIndex(({ id }) => id === after) + 1;
      return after && start === 0 ? [] : cards.slice(start, start + limit);
    },
  );

  app.get(
    "/cards/:id",
    { schema: { summary: "Get a card", params: byId, response: responses({ 200: cardView }) } },
    ({ params }) => learning.card(params.id),
  );

  app.get(
    "/cards/:id/calls",
    {
      schema: {
        summary: "List the calls that a card rests on, the latest first",
        params: byId,
        querystring: page,
        response: responses({ 200: z.array(debriefView) }),
      },
    },
    ({ params, query }) => learning.calls(params.id, query),
  );

  app.post(
    "/cards/:id/corrections",
    {
      schema: {
        summary: "Add lines to a card, strike them out, or approve them",
        params: byId,
        body: correctionInput,
        response: responses({ 200: cardView }),
      },
    },
    ({ params, body }) => learning.correct(params.id, body),
  );

  app.get(
    "/approvals",
    {
      schema: {
        summary: "List the links, numbers and sensitive requests that wait for approval",
        querystring: ofAgent,
        response: responses({ 200: z.array(approvalView) }),
      },
    },
    ({ query }) => learning.approvals(query.agent),
  );

  app.get(
    "/summaries",
    {
      schema: {
        summary: "List the summaries for each company and each kind of errand",
        querystring: ofAgent,
        response: responses({ 200: z.array(summaryView) }),
      },
    },
    ({ query }) => learning.summaries(query.agent),
  );

  app.get(
    "/calls/:id/debrief",
    {
      schema: {
        summary: "Get a call's outcome, summary and observations",
        params: byId,
        response: responses({ 200: debriefView }),
      },
    },
    ({ params }) => learning.debrief(params.id),
  );

  app.post(
    "/briefings",
    {
      schema: {
        summary: "See what is known for a task, without making it",
        body: taskInput.extend({ agent: agentName }),
        response: responses({ 200: briefingView }),
      },
    },
    ({ body }) => desk.tasks.brief({ ...body, agent: agentNamed(parts, body.agent).name }),
  );

  app.post(
    "/learn",
    { schema: { summary: "Take in corrections and unread calls now", response: responses({ 200: z.array(learnt) }) } },
    () => learning.learn(),
  );
  done();
};
