// A store with the API before it, and calls written to it by hand.
import { onTestFinished } from "vitest";
import { loadAgent, openDesk, serveApi } from "#runtime";
import { apiClient } from "../support/api-client.ts";
import { emptyDatabase } from "../support/databases.ts";
import { CALL_INFO } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

export const DAY_MS = 86_400_000;

export async function archive(setUp = "SQLite") {
  const { dataDir, databaseUrl } = await emptyDatabase(setUp);
  const env = { DATABASE_URL: databaseUrl };
  const settings = "name: Ada\nnumbers: +1 415 555 0199\nrecording: yes\ndial: { hours: 00:00-24:00 }";
  const agents = [await loadAgent(folderWith({ "agent.md": markdown(settings) }))];
  const opened = await openDesk({ agents, dataDir, env });
  const api = await serveApi({ ...opened, agents }, { port: 0, dataDir, env });
  onTestFinished(() => api.close().then(opened.close));
  const send = apiClient(api.url, api.token);

  /** With `outcome: null` it stays live. */
  async function keep(
    id,
    { said = [], events = [], outcome = "completed", keeper = {}, audio, ...start } = {} as never,
  ) {
    const writer = opened.store.writer(id, () => {}, { serverId: "s1", recorded: Boolean(audio), ...keeper });
    writer.append({ type: "call_start", atMs: 0, ...CALL_INFO, callId: id, ...start });
    for (const text of said) writer.append({ type: "turn", text, keys: "", atMs: 1000 });
    for (const event of events) writer.append({ ...event, atMs: 1500 });
    if (audio) writer.appendAudio({ chunk: 0, peaks: Buffer.alloc(400), mulaw: Buffer.alloc(32_000, audio) });
    if (outcome) writer.append({ type: "call_end", outcome, atMs: 2000 });
    await writer.flush();
    return writer;
  }

  return {
    ...{ ...opened, dataDir, databaseUrl, send, keep },
    get: (path, headers = {}) =>
      fetch(`${api.url}/api${path}`, { headers: { authorization: `Bearer ${api.token}`, ...headers } }),
    ids: async (query = {}) => (await send(`GET /calls?${new URLSearchParams(query)}`)).body.map(({ id }) => id),
  };
}
