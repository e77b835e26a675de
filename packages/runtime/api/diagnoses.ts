import { z } from "zod";
import { suggestion } from "#language";
import { diagnose } from "../review/diagnose.ts";
import { diagnosesView } from "../review/views.ts";
import { ApiError } from "./errors.ts";
import { type Routes, responses } from "./routes.ts";

const moment = z.iso
  .datetime({ offset: true })
  .transform((written) => new Date(written).toISOString())
  .optional();

export const diagnosisRoutes: Routes = (app, { agents, store, embedder }, done) => {
  app.get(
    "/diagnoses",
    {
      schema: {
        summary: "Say, for each agent, what goes wrong in its latest calls, by cause",
        querystring: z.strictObject({
          agent: z.string().optional().describe("Only the agent of this name."),
          since: moment,
          until: moment,
          limit: z.coerce
            .number()
            .int()
            .min(1)
            .max(10_000)
            .default(1000)
            .describe("How many calls of each agent to read."),
        }),
        response: responses({ 200: z.array(diagnosesView) }),
      },
    },
    async ({ query: { agent: name, ...filter } }) => {
      const chosen = agents.filter((agent) => (name ?? agent.name) === agent.name);
      const names = agents.map((agent) => agent.name);
      if (name !== undefined && chosen.length === 0)
        throw new ApiError(400, `There is no agent "${name}". ${suggestion(name, names)}`);
      return Promise.all(chosen.map((agent) => diagnose(agent, store, { ...filter, embedder })));
    },
  );
  done();
};
