import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { sortFacts } from "#dialer";
import type { Question } from "#runtime";
import { harmless, paint } from "./terminal.ts";

/** A simulation stands still for an answer, and a pipe may stay open with nobody at its other end. */
const PIPE_PATIENCE_MS = 15_000;

function typed(isSecret: boolean, signal: AbortSignal): Promise<string | undefined> {
  const output = isSecret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true, signal });
  lines.on("SIGINT", () => {
    lines.close();
    process.kill(process.pid, "SIGINT");
  });
  return new Promise((resolve) => {
    lines.on("close", () => resolve(undefined));
    lines.question("> ", (answer) => {
      resolve(answer);
      lines.close();
    });
  });
}

/** Puts the agent's questions to whoever is at standard input. A pipe answers each with its next line. */
export function terminalOwner(): (question: Question, signal: AbortSignal) => Promise<string | undefined> {
  let piped: AsyncIterator<string> | undefined;
  let next: Promise<IteratorResult<string>> | undefined;
  return async ({ id, fact, asked }, signal) => {
    const isSecret = fact in sortFacts({ facts: { [fact]: "" }, secrets: {} }).secrets;
    const advice = `Type your ${fact.replaceAll("_", " ")}${isSecret ? " (it is not shown)" : ""}, or nothing to skip it.`;
    console.error(paint("yellow", harmless(`${id.startsWith("before-") ? asked : `They ask: "${asked}"`} ${advice}`)));
    if (process.stdin.isTTY) return typed(isSecret, signal);
    piped ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    next ??= piped.next();
    const line = await Promise.race([next, delay(PIPE_PATIENCE_MS, undefined, { signal }).catch(() => undefined)]);
    if (line) next = undefined;
    return line?.value;
  };
}
