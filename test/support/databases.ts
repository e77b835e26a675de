// The two set-ups. PostgreSQL and Redis are tested only under scripts/with-postgres.sh.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import pg from "pg";
import { onTestFinished } from "vitest";
import { folderWith } from "./folders.ts";

const ADMIN_URL = process.env.SEALINE_TEST_DATABASE_URL;

export const HAS_POSTGRES = Boolean(ADMIN_URL);
export const SET_UPS = HAS_POSTGRES ? ["SQLite", "PostgreSQL"] : ["SQLite"];

export async function administer(statement) {
  const client = new pg.Client(ADMIN_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** One in PostgreSQL is left behind, since dropping it is slow and the whole server is temporary. */
export async function emptyDatabase(setUp) {
  const dataDir = folderWith();
  if (setUp === "SQLite") return { dataDir };
  const name = `test_${randomBytes(6).toString("hex")}`;
  await administer(`create database ${name}`);
  return { dataDir, name, databaseUrl: new URL(name, ADMIN_URL).href };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves once a process has printed a line like this. */
export function printed(child, pattern) {
  return new Promise((resolve, reject) => {
    const lines = [];
    createInterface(child.stdout).on("line", (line) => (pattern.test(line) ? resolve(line) : lines.push(line)));
    child.on("error", reject).on("exit", () => reject(new Error(`It ended early:\n${lines.join("\n")}`)));
  });
}

export async function kill(child, signal = "SIGKILL") {
  if (child.kill(signal)) await once(child, "exit");
}

/** A Redis that keeps nothing, so killing it also loses its data. */
export async function ownRedis() {
  const port = await freePort();
  const options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folderWith()];
  let child;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    start() {
      child = spawn("redis-server", options);
      return printed(child, /Ready to accept/);
    },
    kill: () => kill(child),
  };
  onTestFinished(redis.kill);
  await redis.start();
  return redis;
}
