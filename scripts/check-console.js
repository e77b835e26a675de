// Runs a command that serves the console, uses what its links name, and stops it as a service manager would.
// Usage: node scripts/check-console.js DATA_FOLDER COMMAND...
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const [data, command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
const closed = once(server, "close");
let printed = "";

async function get(url, headers) {
  const response = await fetch(url, { headers });
  assert.equal(response.status, 200, `${url} answered with ${response.status}`);
  return response.text();
}

try {
  await new Promise((resolve, reject) => {
    void closed.then(() => reject(new Error("It ended before it was ready.")));
    server.stdout.on("data", (chunk) => {
      process.stdout.write(chunk);
      printed += chunk;
      if (printed.includes("Ready.")) resolve();
    });
  });
  const [, url] = /(http:\/\/127\.0\.0\.1:\d+)\/#/.exec(printed);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await get(url));
  await get(new URL(script, url));
  const token = readFileSync(`${data}/api-token`, "utf8").trim();
  assert.ok(!printed.includes(token), "The token is in the log.");
  for (const [, call] of printed.matchAll(/#(\/calls\/\w+)/g))
    assert.match(await get(`${url}/api${call}/audio`, { authorization: `Bearer ${token}` }), /^RIFF/);
} finally {
  server.kill("SIGTERM");
}
assert.deepEqual(await closed, [0, null], "It did not stop cleanly.");
console.log("The console was served, and the server has stopped.");
