import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { isIP } from "node:net";
import { join } from "node:path";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Environment } from "../environment.ts";
import { ApiError } from "./errors.ts";
import { responses } from "./routes.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The route holds no data, or checks a secret of its own. */
    needsNoToken?: boolean;
  }
}

const MIN_TOKEN_LENGTH = 16;
const PASS_LIFE_MS = 3_600_000;

/** Servers that start together on one folder end up with the same token, because only one link can be made. */
async function keptToken(dataDir: string): Promise<{ token: string; source: string }> {
  const file = join(dataDir, "api-token");
  const draft = `${file}.${randomBytes(6).toString("hex")}`;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600 });
  await link(draft, file)
    .catch((error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? undefined : Promise.reject(error)))
    .finally(() => rm(draft));
  return { token: (await readFile(file, "utf8")).trim(), source: file };
}

/** The API's token, and where it is kept. */
export async function tokenOf(env: Environment, dataDir: string): Promise<{ token: string; source: string }> {
  const given = env.SEALINE_API_TOKEN?.trim();
  const found = given ? { token: given, source: "SEALINE_API_TOKEN" } : await keptToken(dataDir);
  if (found.token.length >= MIN_TOKEN_LENGTH) return found;
  throw new Error(`The API token in ${found.source} must have at least ${MIN_TOKEN_LENGTH} characters.`);
}

const digest = (text: string) => createHash("sha256").update(text).digest();
const isSame = (given: string, expected: string) => timingSafeEqual(digest(given), digest(expected));
const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);

const passFor = (token: string, path: string, untilMs: number) =>
  `${untilMs}.${createHmac("sha256", token).update(`${untilMs} ${path}`).digest("base64url")}`;

function hasPass(token: string, { method, url }: FastifyRequest): boolean {
  const [, path = "", pass = "", untilMs] = /^(.*)[?&]pass=((\d+)\.[\w-]+)$/.exec(url) ?? [];
  return method === "GET" && Number(untilMs) > Date.now() && isSame(pass, passFor(token, path, Number(untilMs)));
}

/** Refuses every request that may not be served. */
export function guard(app: FastifyInstance, token: string, env: Environment): void {
  const named = (env.SEALINE_API_HOSTS ?? "").split(/[\s,]+/).map((name) => name.replace(/^https?:\/\//, ""));
  const names = new Set(["localhost", ...named.flatMap((name) => urlOf(`http://${name}`)?.hostname ?? [])]);
  app.addHook<{ Querystring: { pass?: string } }>("onRequest", async (request, reply) => {
    reply.headers({
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      "cross-origin-resource-policy": "same-origin",
    });
    const { host = "", origin, authorization = "" } = request.headers;
    // A web page can point its own name at this machine. It cannot do that with a bare address.
    const hostname = urlOf(`http://${host}`)?.hostname ?? "";
    if (!names.has(hostname) && !isIP(hostname.replace(/^\[|\]$/g, "")))
      throw new ApiError(403, `The host "${hostname}" is not known here. Add it to SEALINE_API_HOSTS.`);
    if (origin !== undefined && urlOf(origin)?.host !== host.toLowerCase())
      throw new ApiError(403, "Web pages from another origin may not use this API.");
    const hasToken = isSame(/^Bearer +(.*)$/i.exec(authorization)?.[1] ?? "", token);
    if (!hasToken && !request.routeOptions.config.needsNoToken && !hasPass(token, request)) {
      throw new ApiError(
        401,
        'Send "Authorization: Bearer TOKEN", with SEALINE_API_TOKEN or the file api-token in the data folder.',
      );
    }
    delete request.query.pass;
  });
}

/** A browser sends no header for an audio element or a download, and a token in a URL would end up in logs. */
export function passRoute(app: FastifyInstance, token: string): void {
  app.withTypeProvider<ZodTypeProvider>().post(
    "/api/passes",
    {
      schema: {
        summary: "Get a pass that stands in for the token on one GET path, for an hour",
        body: z.strictObject({ path: z.string().startsWith("/api/").describe("With its query, as it will be sent.") }),
        response: responses({ 200: z.object({ pass: z.string().describe('Goes last in the query, as "pass".') }) }),
      },
    },
    ({ body }) => ({ pass: passFor(token, body.path, Date.now() + PASS_LIFE_MS) }),
  );
}
