import { useEffect, useState } from "react";
import type { CallEvent } from "#core";
import { api, type Resource, request } from "../ui/index.ts";

const RETRY_MS = 1500;

/** The events of a server-sent stream, as many at a time as have come. */
async function* batchesOf({ body }: Response): AsyncIterable<CallEvent[]> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice("data:".length)));
  }
}

/** A call's log, which grows while the call is live. After a break it carries on from where it was. */
export function useLog(id: string): Partial<Resource<readonly CallEvent[]>> {
  const [state, setState] = useState<{ data?: readonly CallEvent[]; error?: unknown }>({});
  useEffect(() => {
    const path = `/calls/${encodeURIComponent(id)}`;
    const left = new AbortController();
    const { signal } = left;
    let log: CallEvent[] = [];
    const isOver = () => log.at(-1)?.type === "call_end";
    const add = (events: CallEvent[]) => {
      if (events.length > 0) log = log.concat(events);
      setState({ data: log });
    };
    async function follow(): Promise<void> {
      try {
        add(await api(`${path}/log?skip=${log.length}`, { signal }));
        if (isOver()) return;
        const stream = await request(`${path}/events?skip=${log.length}`, { signal });
        for await (const events of batchesOf(stream)) add(events);
      } catch (error) {
        if (!signal.aborted) setState(({ data }) => ({ data, error }));
      }
      if (!isOver() && !signal.aborted) setTimeout(() => void follow(), RETRY_MS);
    }
    void follow();
    return () => left.abort();
  }, [id]);
  return state;
}
