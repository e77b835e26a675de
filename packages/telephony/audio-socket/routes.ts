import { createHash, randomUUID, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import type { Answer } from "#core";
import { limitSocket } from "../limits.ts";
import type { CarrierParts } from "../parts.ts";
import { refuse, varsOf } from "../requests.ts";
import { lineOf, runStream, type StreamTaker } from "../stream.ts";
import { Tokens } from "../tokens.ts";
import { audioSocketCodec, HANG_UP_MESSAGE } from "./codec.ts";

export interface AudioSocketSettings {
  port: number;
  /** Loopback by default, because the protocol has no encryption. */
  host?: string;
  /** The dialplan sends it with each request. */
  secret: string;
}

const MIN_SECRET_LENGTH = 16;

const callForm = z.object({ from: z.string().default(""), to: z.string().default("") });
const finishedForm = z.object({ id: z.string() });

const digest = (text: string) => createHash("sha256").update(text).digest();

/**
 * Takes calls from Asterisk. AudioSocket carries a UUID and nothing else about a call, so the dialplan first announces
 * the call over HTTP, and the UUID that it gets back is the socket's single-use token.
 */
export async function audioSocketRoutes(app: FastifyInstance, parts: CarrierParts & { settings: AudioSocketSettings }) {
  const { switchboard, clock } = parts;
  const { port, host = "127.0.0.1", secret } = parts.settings;
  if (secret.length < MIN_SECRET_LENGTH) {
    throw new Error(`AUDIOSOCKET_SECRET needs at least ${MIN_SECRET_LENGTH} characters.`);
  }
  const announced = new Tokens<{ carrierId: string; connect: NonNullable<Answer["connect"]> }>(clock, ({ carrierId }) =>
    app.log.warn({ carrierId }, `No stream came for a call. Can Asterisk reach ${host}:${port}?`),
  );
  /** Calls that the agent ended. The dialplan sends any other to the fallback, as it does when we cannot be asked. */
  const finished = new Tokens<true>(clock);
  const sockets = new Set<Socket>();

  const server = createServer({ noDelay: true }, (socket) => {
    let carrierId: string | undefined;
    const taker: StreamTaker = {
      started(stream, id) {
        const call = announced.redeem(id);
        if (!call) throw new Error("its UUID is unknown, used or expired. Get one from /asterisk/call");
        carrierId = call.carrierId;
        return call.connect(lineOf(stream, (toFallback) => toFallback || finished.issue(true, { token: id })));
      },
    };
    const stream = runStream({
      codec: audioSocketCodec,
      taker,
      clock,
      socket: {
        write: (data) => socket.write(data),
        // The hang-up would wait for ever behind audio that the peer does not read.
        close: () =>
          socket.writableLength > 0 ? socket.destroy() : socket.end(HANG_UP_MESSAGE, () => socket.destroy()),
      },
      onFault: (cause) => app.log.warn({ carrierId }, cause),
    });
    sockets.add(socket);
    limitSocket(socket, clock, stream.end);
    socket.on("data", stream.receive);
    // Asterisk resets the connection if the caller leaves with our audio unread.
    socket.on("error", () => stream.end());
    socket.on("close", () => {
      sockets.delete(socket);
      stream.end();
    });
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Set another AUDIOSOCKET_PORT.`) : error;
  });

  app.addHook("onClose", async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
    announced.clear();
    finished.clear();
  });
  app.addHook<{ Body: { secret?: unknown } | undefined }>("preHandler", async ({ body }, reply) =>
    typeof body?.secret === "string" && timingSafeEqual(digest(body.secret), digest(secret))
      ? undefined
      : refuse(reply, 403, 'The form\'s "secret" is not AUDIOSOCKET_SECRET.'),
  );

  app.post("/asterisk/call", async (request, reply) => {
    const { data } = callForm.safeParse(request.body);
    if (!data) return refuse(reply, 400, 'The form may have one "from" and one "to".');
    // A "+" that the dialplan did not escape arrives as a space.
    const [from = "", to = ""] = [data.from, data.to].map((number) => number.replace(/^ /, "+"));
    const carrierId = randomUUID();
    const { connect, fallback = "" } = (await switchboard({ carrierId, from, to, vars: varsOf(request) })) ?? {};
    return `${connect ? announced.issue({ carrierId, connect }) : ""},${fallback}`;
  });

  app.post("/asterisk/finished", async ({ body }) =>
    finished.redeem(finishedForm.safeParse(body).data?.id ?? "") ? "yes" : "no",
  );
}
