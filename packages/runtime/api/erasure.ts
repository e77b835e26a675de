import { z } from "zod";
import { country, readNumber } from "#agent";
import { erasureView } from "../records/views.ts";
import { callWithId } from "./calls.ts";
import { ApiError } from "./errors.ts";
import { byId, flag, type Routes, responses } from "./routes.ts";

const erasing = z.strictObject({ dryRun: flag.default(false).describe("Count, and delete nothing.") });
const days = z.number().min(1).optional();

export const erasureRoutes: Routes = (app, { eraser, store }, done) => {
  const response = responses({ 200: erasureView });
  app.delete(
    "/people/:number",
    {
      schema: {
        summary: "Delete every call with a number and every task to ring it. Its do-not-call entry stays",
        params: z.object({ number: z.string() }),
        querystring: erasing.extend({ country: country.optional().describe("For a number without a +.") }),
        response,
      },
    },
    ({ params, query }) => {
      const number = readNumber(params.number, query.country);
      if (typeof number === "string") throw new ApiError(400, number);
      return eraser.forgetPerson(number, query);
    },
  );

  app.delete(
    "/calls/:id",
    {
      schema: {
        summary: "Delete a call. If it has a task, that goes too, with its other calls",
        params: byId,
        querystring: erasing,
        response,
      },
    },
    async ({ params, query }) => eraser.forgetCall((await callWithId(store, params.id)).id, query),
  );

  app.post(
    "/prune",
    {
      schema: {
        summary: "Delete recordings, or whole calls and tasks, that are older than so many days",
        querystring: erasing,
        body: z.strictObject({ audioDays: days, callDays: days }),
        response,
      },
    },
    ({ body, query }) => {
      if (!body.audioDays && !body.callDays) throw new ApiError(400, 'Give "audioDays", "callDays" or both.');
      return eraser.prune(body, query);
    },
  );
  done();
};
