// Times the commands, the API's routes and the console's pages, on small inputs and on large ones. It needs Linux.
// It leaves out serve, demo and resume, and runs campaign and tune with --dry-run.
// Usage: npm run bench:commands -- [--only records,speech,routes,pages] [--keep DIR] [--json]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { serve, serveApi } from "#runtime";
import { timeRecordCommands, timeSpeechCommands } from "./commands/command-line.ts";
import { makeInputs, SIZES } from "./commands/inputs.ts";
import { timePages } from "./commands/pages.ts";
import { timeRoutes } from "./commands/routes.ts";
import { Table } from "./commands/table.ts";

const { values: options } = parseArgs({
  options: { only: { type: "string" }, keep: { type: "string" }, json: { type: "boolean" } },
});
const wants = (part: string) => options.only?.split(",").includes(part) ?? true;
const root = options.keep ?? mkdtempSync(join(tmpdir(), "sealine-commands-"));
if (!options.keep) process.on("exit", () => rmSync(root, { recursive: true }));

const table = new Table();
for (const name of ["small", "large"] as const) {
  console.error(`Making the ${name} inputs: ${JSON.stringify(SIZES[name])}`);
  const inputs = await makeInputs(join(root, name), SIZES[name]);
  const record = table.column(name);
  if (wants("records")) await timeRecordCommands(inputs, record);
  if (wants("speech")) await timeSpeechCommands(inputs, record);
  if (!wants("routes") && !wants("pages")) continue;

  // With no carrier's settings it can dial nothing, and the API is told to take work all the same.
  const place = { host: "127.0.0.1", port: 0, dataDir: inputs.dataDir, env: {} };
  const service = await serve({ ...place, agents: [inputs.agent] });
  const api = await serveApi({ ...service, cannotDial: undefined }, place);
  if (wants("pages")) await timePages(api, inputs, record);
  if (wants("routes")) await timeRoutes(api, inputs, record);
  await service.close().finally(api.close);
}
console.log(options.json ? table.json() : table.markdown());
