import { randomUUID } from "node:crypto";
import { z } from "zod";
import { type Line, type LineEvents, realClock } from "#core";
import { browserLine, Tokens } from "#telephony";
import { servedAgent } from "../api/agents.ts";
import { ApiError } from "../api/errors.ts";
import { agentName, type Routes, responses } from "../api/routes.ts";

/** Calls from a web page. As with a carrier, a request admits the call, and its stream has a single-use token. */
export const talkRoutes: Routes = (app, parts, done) => {
  const clock = realClock();
  const admitted = new Tokens<{ callId: string; connect(line: Line): LineEvents }>(clock);
  app.addHook("onClose", async () => admitted.clear());

  app.post(
    "/talk",
    {
      schema: {
        summary: "Call an agent with no carrier, as the console does",
        body: z.strictObject({ agent: agentName, record: z.boolean().default(false) }),
        response: responses({
          201: z.object({
            callId: z.string(),
            stream: z.string().describe("The path of a WebSocket that opens once, with Twilio's frames."),
          }),
        }),
      },
    },
    async ({ body: { agent, record } }, reply) => {
      const { name, numbers } = servedAgent(parts, agent);
      const incoming = { carrierId: randomUUID(), from: "console", to: numbers[0] ?? "", vars: {} };
      const { callId, connect } = (await parts.answer(name, incoming, { record })) ?? {};
      if (!callId || !connect) throw new ApiError(503, "The server is stopping, or has no room for another call.");
      return reply.code(201).send({ callId, stream: `/api/talk/${admitted.issue({ callId, connect })}` });
    },
  );

  app.get<{ Params: { token: string } }>(
    "/talk/:token",
    { websocket: true, config: { needsNoToken: true } },
    (socket, { params, log }) => {
      const call = admitted.redeem(params.token);
      if (!call) socket.close(1008, "The stream token is unknown, used or expired.");
      else browserLine(socket, call.connect, { clock, onFault: (cause) => log.warn({ callId: call.callId }, cause) });
    },
  );
  done();
};
