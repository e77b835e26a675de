import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { DatabaseConnection, Driver, QueryResult } from "kysely";
import type { Reply, Request } from "./sqlite-thread.ts";

/** SQLite blocks the thread that calls it, so all files are in the hands of this one. */
let thread: Worker | undefined;
let opened = 0;
const waiting: ((reply: Reply) => void)[] = [];

function startThread(): Worker {
  const worker = new Worker(createRequire(import.meta.url).resolve("#built/store/sqlite-thread"), {
    execArgv: [],
    // Only a garbage collection frees a statement, so those should be frequent.
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  worker.on("message", (reply: Reply) => {
    waiting.shift()?.(reply);
    if (waiting.length === 0) worker.unref();
  });
  return worker.on("error", ({ message }) => {
    thread = undefined;
    for (const settle of waiting.splice(0)) settle({ error: message });
  });
}

function ask<Row>(request: Request): Promise<QueryResult<Row>> {
  return new Promise((resolve, reject) => {
    thread ??= startThread();
    thread.postMessage(request);
    thread.ref();
    waiting.push((reply) =>
      "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as QueryResult<Row>),
    );
  });
}

/** Kysely's way to one file. It has one connection, which its users get in turn. */
export class SqliteFile implements Driver {
  readonly #id = ++opened;
  #free = Promise.resolve();
  #release = () => {};

  constructor(readonly path: string) {}

  /** Runs statements at once, whoever has the connection. */
  async script(sql: string): Promise<void> {
    await ask({ type: "script", id: this.#id, path: this.path, sql });
  }

  /** Within a transaction. */
  async wipePages(first: number, count: number): Promise<void> {
    await ask({ type: "wipe", id: this.#id, path: this.path, first, count });
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const turn = this.#free;
    let release = () => {};
    this.#free = new Promise((resolve) => {
      release = resolve;
    });
    await turn;
    this.#release = release;
    return {
      executeQuery: ({ sql, parameters }) => ask({ type: "query", id: this.#id, path: this.path, sql, parameters }),
      streamQuery() {
        throw new Error("The store reads in pages, and has no streams.");
      },
    };
  }

  async releaseConnection(): Promise<void> {
    this.#release();
  }

  beginTransaction(): Promise<void> {
    return this.script("begin immediate");
  }

  commitTransaction(): Promise<void> {
    return this.script("commit");
  }

  async rollbackTransaction(): Promise<void> {
    await ask({ type: "rollback", id: this.#id, path: this.path });
  }

  async destroy(): Promise<void> {
    await this.#free;
    await ask({ type: "close", id: this.#id, path: this.path });
  }
}
