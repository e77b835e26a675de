import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import websocket from "@fastify/websocket";
import Fastify, { type FastifyBaseLogger, LogController } from "fastify";
import type { z } from "zod";
import { check, isTooDeep, TOO_DEEP } from "#agent";
import { MAX_FRAME_BYTES, PUBLIC_PORT_LIMITS } from "#telephony";
import { consoleFiles } from "../console/files.ts";
import { scenarioRoutes } from "../console/scenario.ts";
import { talkRoutes } from "../console/talk.ts";
import type { Environment } from "../environment.ts";
import { guard, passRoute, tokenOf } from "./access.ts";
import { agentRoutes } from "./agents.ts";
import { callRoutes } from "./calls.ts";
import { campaignRoutes } from "./campaigns.ts";
import { diagnosisRoutes } from "./diagnoses.ts";
import { doNotCallRoutes } from "./do-not-call.ts";
import { erasureRoutes } from "./erasure.ts";
import { ApiError, sendError } from "./errors.ts";
import { figureRoutes } from "./figures.ts";
import { learningRoutes } from "./learning.ts";
import { recordingRoutes } from "./recordings.ts";
import type { ApiParts } from "./routes.ts";
import { taskRoutes } from "./tasks.ts";
import { webhookRoutes } from "./webhooks.ts";

const ROUTES = [
  agentRoutes,
  taskRoutes,
  campaignRoutes,
  doNotCallRoutes,
  callRoutes,
  recordingRoutes,
  figureRoutes,
  diagnosisRoutes,
  erasureRoutes,
  learningRoutes,
  webhookRoutes,
  talkRoutes,
  scenarioRoutes,
];

const DEFAULT_PORT = 7325;
const MAX_BODY_BYTES = 1_000_000;
/** The largest list, on a slow connection. */
const UPLOAD_LIMIT_MS = 600_000;
const MAX_PROBLEMS = 20;

export interface ApiOptions {
  /** Without it, 7325, or any free port if that one is taken. */
  port?: number;
  host?: string;
  dataDir?: string;
  env?: Environment;
  logger?: FastifyBaseLogger;
}

export interface Api {
  url: string;
  token: string;
  /** The variable or the file that holds the token. */
  tokenSource: string;
  close(): Promise<void>;
}

/** The private port. It is apart from the carrier's, so that a tunnel to that one does not publish it. */
export async function serveApi(parts: ApiParts, options: ApiOptions = {}): Promise<Api> {
  const { port, host = "127.0.0.1", dataDir = ".sealine", env = process.env, logger } = options;
  const { token, source } = await tokenOf(env, dataDir);
  const { default: swagger } = await import("@fastify/swagger");
  const { jsonSchemaTransform, serializerCompiler } = await import("fastify-type-provider-zod");
  const app = Fastify({
    loggerInstance: logger?.child({}, { level: "warn" }),
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: UPLOAD_LIMIT_MS,
    http: PUBLIC_PORT_LIMITS.http,
    forceCloseConnections: true,
  });
  // Mistakes are worded as they are for files, with suggestions.
  app.setValidatorCompiler<z.ZodType>(({ schema }) => (data) => {
    if (isTooDeep(data)) return { error: new ApiError(400, `The body ${TOO_DEEP}.`) };
    const result = check(schema, data);
    if ("value" in result) return result;
    const problems = result.problems
      .slice(0, MAX_PROBLEMS)
      .map(({ path, message }) => (path.length > 1 ? `${path.join(".")}: ${message}` : message));
    return { error: new ApiError(400, data === null ? "The request has no JSON body." : problems.join(" ")) };
  });
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(({ method }) => {
    throw new ApiError(404, `There is no such ${method} route. /api/openapi.json lists them all.`);
  });
  app.removeContentTypeParser("text/plain");
  // It comes before the guard, so that it closes the sockets that the guard refuses.
  await app.register(websocket, { options: { maxPayload: MAX_FRAME_BYTES } });
  guard(app, token, env);

  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "sealine", version: createRequire(import.meta.url)("sealine/package.json").version },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    transform: jsonSchemaTransform,
  });
  for (const routes of ROUTES) await app.register(routes, { ...parts, prefix: "/api" });
  passRoute(app, token);
  await app.register(consoleFiles);
  app.get("/metrics", { schema: { hide: true } }, async (_, reply) =>
    reply.type("text/plain; version=0.0.4; charset=utf-8").send(await parts.metrics()),
  );
  app.get("/api/openapi.json", { schema: { hide: true } }, () => app.swagger());

  await app.listen({ host, port: port ?? DEFAULT_PORT }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    if (port !== undefined) throw new Error(`Port ${port} is in use. Choose another with --api-port.`);
    return app.listen({ host, port: 0 });
  });
  const { address, port: bound } = app.server.address() as AddressInfo;
  const url = `http://${address.includes(":") ? `[${address}]` : address}:${bound}`;
  return { url, token, tokenSource: source, close: () => app.close() };
}
