import { Console } from "node:console";
import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { isOpen } from "#dialer";
import { cancelCall, loadAgent, mcpServerOf } from "#runtime";
import { interruption } from "#server";
import { type Dialling, withPhone } from "../phone.ts";

export async function run(folder: string, options: Dialling): Promise<void> {
  // Standard output carries the protocol, and an agent's tools may print.
  globalThis.console = new Console(process.stderr);
  await withPhone(await loadAgent(folder), { ...options, realtime: true }, async (phone) => {
    const connection = serveStdio(() => mcpServerOf(phone));
    await Promise.race([once(process.stdin, "end"), once(interruption(), "abort")]);
    await connection.close();
    // Left open, they would be dialled by whichever server started next, with nobody to follow them.
    await Promise.allSettled(
      [...phone.own].map(async (id) => isOpen((await phone.desk.tasks.get(id)).status) && cancelCall(phone, id)),
    );
  });
}
