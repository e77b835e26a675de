import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import send, { type SendOptions } from "@fastify/send";
import type { FastifyPluginAsync, FastifyReply } from "fastify";

/** Nothing inline and nothing from elsewhere. With Trusted Types required and none allowed, no text can become markup. */
const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "media", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

/** The console's code. It holds no data, and must load before it can ask for the token. */
export const consoleFiles: FastifyPluginAsync = async (app) => {
  const built = join(dirname(createRequire(import.meta.url).resolve("sealine/package.json")), "dist/console");
  const open = { schema: { hide: true }, config: { needsNoToken: true } };

  async function sendFile(reply: FastifyReply, path: string, options: SendOptions): Promise<FastifyReply> {
    const { statusCode, headers, stream } = await send(reply.request.raw, encodeURI(path), options);
    return reply.code(statusCode).headers(headers).send(stream);
  }

  // An asset's name holds a hash of its content.
  app.get<{ Params: { name: string } }>("/assets/:name", open, ({ params }, reply) =>
    sendFile(reply, params.name, { root: join(built, "assets"), immutable: true, maxAge: "1y" }),
  );
  app.get("/", open, (_, reply) => {
    reply.headers({ "content-security-policy": POLICY, "referrer-policy": "no-referrer" });
    return sendFile(reply, "index.html", { root: built, cacheControl: false, etag: false, lastModified: false });
  });
};
