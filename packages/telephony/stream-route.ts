import type { FastifyInstance, FastifyRequest } from "fastify";
import type { WebSocket } from "ws";
import type { Clock } from "#core";
import type { Forwarding } from "./forwarding.ts";
import { asSocketUrl, refuse } from "./requests.ts";
import type { Codec, StreamTaker } from "./stream.ts";
import { Tokens } from "./tokens.ts";
import { runOverWebSocket } from "./web-socket.ts";

export interface Invitation {
  url: string;
  revoke(): void;
}

/** Makes a URL at which one stream of a call may be opened, once. `base` is our public address. */
export type Invite = (call: { carrierId: string; base: string }, taker: StreamTaker, lifeMs?: number) => Invitation;

/** Serves a carrier's WebSockets under `path`. One that belongs to another server is relayed there. */
export function streamRoute(
  app: FastifyInstance,
  { path, codec, clock, forwarding }: { path: string; codec: Codec; clock: Clock; forwarding: Forwarding },
): Invite {
  type Guest = { carrierId: string; base: string; taker: StreamTaker };
  const tokens = new Tokens<Guest>(clock, ({ carrierId, base, taker }) => {
    app.log.warn({ carrierId }, `No stream came for a call. Can the carrier reach ${asSocketUrl(base)}?`);
    taker.failed?.();
  });
  const admitted = new WeakMap<FastifyRequest, (socket: WebSocket) => void>();

  function attach(socket: WebSocket, { carrierId, taker }: Guest): void {
    runOverWebSocket(socket, {
      codec,
      clock,
      taker: {
        started(started, id) {
          if (id !== carrierId) throw new Error("the stream's token belongs to another call");
          return taker.started(started, id);
        },
        failed: () => taker.failed?.(),
      },
      onFault: (cause) => app.log.warn({ carrierId }, cause),
    });
  }

  app.addHook("onClose", async () => tokens.clear());
  app.get<{ Params: { owner: string; token: string } }>(
    `${path}/:owner/:token`,
    {
      websocket: true,
      async preHandler(request, reply) {
        if (!request.ws) return refuse(reply, 426, "This is a WebSocket. Does the proxy pass upgrades?");
        const { owner, token } = request.params;
        const guest = tokens.redeem(token);
        const upstream = guest ? undefined : await forwarding.openOnOwner(owner, request);
        if (upstream)
          admitted.set(request, (socket) => forwarding.relay(socket, upstream, (cause) => app.log.warn(cause)));
        else if (guest) admitted.set(request, (socket) => attach(socket, guest));
        else return refuse(reply, 403, "The stream token is unknown, used or expired, or its server is gone.");
        return undefined;
      },
    },
    // Messages that come before there is a listener are lost, so nothing here may wait.
    (socket, request) => admitted.get(request)?.(socket),
  );

  return ({ carrierId, base }, taker, lifeMs) => {
    const token = tokens.issue({ carrierId, base, taker }, { lifeMs });
    return { url: `${asSocketUrl(base)}${path}/${forwarding.owner}/${token}`, revoke: () => tokens.redeem(token) };
  };
}
