import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";

export const MAIN = resolve("dist/apps/cli/main.js");
/** The developer's own keys and endpoints must not reach the tests. */
export const ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI_|TWILIO_|TELNYX_|AUDIOSOCKET_|DATABASE_URL|REDIS_URL|SEALINE_(?!MODELS_DIR))/.test(name),
  ),
);

/** The variables that lead to a simulated carrier. */
export function envOf({ settings: { accountSid, authToken, apiUrl, publicUrl } }) {
  return {
    TWILIO_ACCOUNT_SID: accountSid,
    TWILIO_AUTH_TOKEN: authToken,
    TWILIO_API_URL: apiUrl,
    SEALINE_PUBLIC_URL: publicUrl,
  };
}

/** Runs the built command line. The promise has the process as `child`. */
export function sealine(cwd, args, input = "") {
  let child;
  const finished = new Promise((done) => {
    child = execFile(process.execPath, [MAIN, ...args], { cwd, env: ENV, maxBuffer: 1e8 }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr, lines: () => stdout.trim().split("\n").map(JSON.parse) }),
    );
  });
  child.stdin.end(input);
  onTestFinished(() => child.kill("SIGKILL"));
  return Object.assign(finished, { child });
}
