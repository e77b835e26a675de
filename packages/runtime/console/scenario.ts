import { z } from "zod";
import { callWithId } from "../api/calls.ts";
import { byId, type Routes, responses } from "../api/routes.ts";
import { scenarioFromCall, scenarioText } from "../replay/index.ts";

export const scenarioRoutes: Routes = (app, { store }, done) => {
  app.get(
    "/calls/:id/scenario",
    {
      schema: {
        summary: "Get a call as a scenario file",
        params: byId,
        response: responses({ 200: z.object({ text: z.string().describe("YAML") }) }),
      },
    },
    async ({ params: { id } }) => {
      await callWithId(store, id);
      return { text: scenarioText(scenarioFromCall(await store.log(id))) };
    },
  );
  done();
};
