import { z } from "zod";
import { HOUR_MS } from "#language";
import { figuresOf } from "../records/figures.ts";
import { figuresView } from "../records/views.ts";
import { ApiError } from "./errors.ts";
import { moment, type Routes, responses } from "./routes.ts";

const USUAL_PERIODS = 30;
const MAX_PERIODS = 2000;

const periodQuery = z.strictObject({
  since: moment.optional().describe(`Where the first period starts. By default, the last ${USUAL_PERIODS} are given.`),
  until: moment.optional().describe("By default, now."),
  stepHours: z.coerce.number().int().min(1).max(100_000).default(24),
  agent: z.string().optional(),
});

export const figureRoutes: Routes = (app, { store }, done) => {
  app.get(
    "/figures",
    {
      schema: {
        summary: "Get the number of calls, their outcomes and their delays over time",
        querystring: periodQuery,
        response: responses({ 200: figuresView }),
      },
    },
    ({ query: { since, until = new Date(), stepHours, agent } }) => {
      const stepMs = stepHours * HOUR_MS;
      const sinceMs = since?.getTime() ?? (Math.ceil(until.getTime() / stepMs) - USUAL_PERIODS) * stepMs;
      const periods = Math.ceil((until.getTime() - sinceMs) / stepMs);
      if (periods < 1) throw new ApiError(400, '"since" must be before "until".');
      if (new Date(sinceMs).getUTCFullYear() < 0 || until.getUTCFullYear() > 9999)
        throw new ApiError(400, "The periods must lie within the years 0 to 9999.");
      if (periods > MAX_PERIODS) throw new ApiError(400, `That is over ${MAX_PERIODS} periods. Raise "stepHours".`);
      return figuresOf(store, { sinceMs, stepMs, periods, agent });
    },
  );
  done();
};
