import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { join } from "node:path";
import type { Environment } from "../environment.ts";
import { ApiError } from "./errors.ts";

const MIN_TOKEN_LENGTH = 16;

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
const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);

/** Throws for a request that may not be served. */
export function accessCheck(token: string, env: Environment): (headers: IncomingHttpHeaders) => void {
  const expected = digest(token);
  const named = (env.SEALINE_API_HOSTS ?? "").split(/[\s,]+/).map((name) => name.replace(/^https?:\/\//, ""));
  const names = new Set(["localhost", ...named.flatMap((name) => urlOf(`http://${name}`)?.hostname ?? [])]);
  return ({ host = "", origin, authorization = "" }) => {
    // A web page can point its own name at this machine. It cannot do that with a bare address.
    const hostname = urlOf(`http://${host}`)?.hostname ?? "";
    if (!names.has(hostname) && !isIP(hostname.replace(/^\[|\]$/g, "")))
      throw new ApiError(403, `The host "${hostname}" is not known here. Add it to SEALINE_API_HOSTS.`);
    if (origin !== undefined && urlOf(origin)?.host !== host.toLowerCase())
      throw new ApiError(403, "Web pages from another origin may not use this API.");
    if (!timingSafeEqual(digest(/^Bearer +(.*)$/i.exec(authorization)?.[1] ?? ""), expected)) {
      throw new ApiError(
        401,
        'Send "Authorization: Bearer TOKEN", with SEALINE_API_TOKEN or the file api-token in the data folder.',
      );
    }
  };
}
