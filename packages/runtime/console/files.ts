import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { FastifyPluginAsync } from "fastify";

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
  const { default: files } = await import("@fastify/static");
  const built = join(dirname(createRequire(import.meta.url).resolve("sealine/package.json")), "dist/console");
  app.addHook("onRoute", (route) => {
    route.config = { ...route.config, needsNoToken: true };
  });
  // An asset's name holds a hash of its content.
  await app.register(files, { root: join(built, "assets"), prefix: "/assets/", immutable: true, maxAge: "1y" });
  app.get("/", { schema: { hide: true } }, (_, reply) =>
    reply
      .headers({ "content-security-policy": POLICY, "referrer-policy": "no-referrer" })
      .sendFile("index.html", built, { cacheControl: false, etag: false, lastModified: false }),
  );
};
