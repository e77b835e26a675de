import { realClock } from "#core";
import { startChatStandIn } from "../../chat-stand-in.ts";
import { FIRST_TOKEN_MS, measureTurn, TOKEN_MS, untilQuiet } from "../measure.ts";
import { replyTokens } from "../replies.ts";
import type { Contender } from "../servers.ts";
import { type Bench, type Row, showProgress } from "./bench.ts";

/** Starts a server that uses the model at this address. */
export type Entrant = (modelUrl: string) => Promise<Contender>;

/**
 * Plays every call to each server. They all have their call open, but only one hears a turn and answers it at a time,
 * so each meets the same machine and none competes with another's recognition.
 */
export async function converse(
  { calls, carrier }: Bench,
  entrants: readonly Entrant[],
  firstTokenMs = FIRST_TOKEN_MS,
): Promise<Row[]> {
  const sides = [];
  for (const start of entrants) {
    const next = { deltas: [] as string[], firstTokenMs, tokenMs: TOKEN_MS };
    const endpoint = await startChatStandIn(() => next);
    const server = await start(endpoint.url);
    sides.push({ next, endpoint, server, row: { name: server.name, turns: [] } as Row });
  }

  for (const [number, call] of calls.entries()) {
    const lines = [];
    for (const side of sides) lines.push({ ...side, farEnd: await carrier.dial(side.server.url) });
    await Promise.all(lines.map(({ farEnd }) => untilQuiet(farEnd, realClock())));
    // They take turns to go first.
    lines.push(...lines.splice(0, number % lines.length));
    for (const [index, turn] of call.turns.entries()) {
      const deltas = replyTokens(turn, number + index);
      for (const { next, endpoint, farEnd, row } of lines) {
        next.deltas = deltas;
        const requestsAtMs = () => endpoint.requests.map(({ atMs }) => atMs);
        const result = await measureTurn(farEnd, turn.samples, requestsAtMs, firstTokenMs);
        row.turns.push({ call: call.name, words: turn.words, ...result });
      }
    }
    for (const { farEnd, row } of lines) {
      farEnd.hangUp();
      await farEnd.ended;
      showProgress(row, number + 1, calls.length, row.turns.slice(-call.turns.length));
    }
  }

  for (const { server, endpoint } of sides) {
    server.stop();
    endpoint.close();
  }
  return sides.map(({ row }) => row);
}
