// The built command line, run as users run it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { levelDb, readAudio } from "#audio";
import { realClock } from "#core";
import { SimulatedCarrier } from "#simulator";
import { startChatStandIn } from "../../scripts/chat-stand-in.ts";
import { ENV, MAIN, sealine } from "../support/command-line.ts";
import { folderWith, markdown } from "../support/folders.ts";

test("init writes an agent whose scenario passes, is saved in stereo, and fails once it is broken", async () => {
  const cwd = folderWith();
  expect((await sealine(cwd, ["init", "my agent"])).stdout).toContain("sealine simulate 'my agent'");
  const passed = await sealine(cwd, ["simulate", "my agent", "book-table", "--out", "call.wav", "--data", "data"]);
  expect(passed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/agent +Your table is booked\..*1 of 1 passed/s),
  });
  const channels = await readAudio(join(cwd, "call.wav"), 8000);
  const firstSeconds = channels.map((channel) => levelDb(channel.subarray(0, 16_000)) > -45);
  expect(firstSeconds).toEqual([false, true]);

  const [{ id, outcome }] = (await sealine(cwd, ["calls", "--data", "data", "--json"])).lines();
  expect(outcome).toBe("completed");
  expect((await sealine(cwd, ["calls", id, "--data", "data"])).stdout).toContain("Your table is booked.");

  const skill = join(cwd, "my agent/skills/book-table/SKILL.md");
  const edited = readFileSync(skill, "utf8").replace("Your table is booked.", "Done.");
  writeFileSync(skill, edited);
  expect(await sealine(cwd, ["init", "my agent"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already exists"),
  });
  expect(readFileSync(skill, "utf8")).toBe(edited);
  const failed = await sealine(cwd, ["simulate", "my agent", "book-table", "--json"]);
  expect(failed.code).toBe(1);
  expect(failed.lines()).toMatchObject([{ passed: false, failures: [expect.stringContaining("book-table.yaml:10")] }]);
});

test("hear gets back what say spoke, and goes on past a bad file", async () => {
  const cwd = folderWith({ "notes.wav": "not audio" });
  const [said] = (await sealine(cwd, ["say", "[THINKING] It costs $12 today.", "--out", "a.wav", "--json"])).lines();
  expect(said.words.at(-1)).toMatchObject({ word: "today.", endMs: expect.any(Number) });

  const heard = await sealine(cwd, ["hear", "notes.wav", "a.wav", "--json"]);
  expect(heard).toMatchObject({ code: 1, stderr: expect.stringContaining("notes.wav") });
  // The hum may be a turn of its own, with no words.
  const all = heard.lines();
  const events = all.slice(all.findIndex(({ type, text }) => type === "speak_end" && text === "") + 1);
  expect(events.map(({ type }) => type).join(" ")).toMatch(/^speak_start (partial )+speak_end$/);
  expect(events.at(-1)).toMatchObject({
    file: "a.wav",
    text: expect.stringMatching(/^(Hm+[,.] )?it costs? (\$12|twelve dollars)/i),
  });
  expect(events.at(-1).atMs).toBeGreaterThan(said.words.at(-1).endMs);
});

test("chat follows typed lines and keys to the end of the call", async () => {
  const input = "I forgot my password\n/press 415 555 0123\nyes\nno thanks\nignored\n";
  const { code, stdout } = await sealine(folderWith(), ["chat", resolve("examples/bank")], input);
  expect(code).toBe(0);
  expect(stdout).toMatch(/reset_password \{"phone":"4155550123"\}.*Goodbye\.\nend +completed\n$/s);
});

test.each([
  [
    {
      deltas: [
        { tool_calls: [{ index: 0, id: "a", function: { name: "look_up_order", arguments: '{"number":"4217"}' } }] },
      ],
    },
    0,
    "streamed a tool call",
  ],
  [{ deltas: ["I cannot."] }, 1, "where a tool call was due"],
  [{ deltas: [], status: 401 }, 1, "401"],
])("doctor tries the endpoint in .env (%#)", async (reply, code, detail) => {
  const endpoint = await startChatStandIn(() => reply);
  onTestFinished(endpoint.close);
  const cwd = folderWith({
    ".env": `\uFEFFOPENAI_BASE_URL="${endpoint.url}"\r\nexport SEALINE_MODEL=small # ours\r\n`,
  });
  const result = await sealine(cwd, ["doctor", "--json"]);
  expect(result.code).toBe(code);
  expect(result.lines()).toContainEqual(expect.objectContaining({ check: "Speech", status: "ok" }));
  expect(result.lines().find(({ check }) => check === "Language model").detail).toContain(detail);
  expect(endpoint.requests[0].body.model).toBe("small");
});

test.each([
  [["serve", "broken"], 'broken/agent.md:3: unknown key "greting". Did you mean "greeting"?'],
  [["serve", "broken", "--port", "http"], "must be a whole number"],
  [["simulate", resolve("examples/clinic"), "bok"], 'Did you mean "book"?'],
  [["hear", "a.wav", "--expect", "digit"], 'Did you mean "digits"?'],
  [["say", "Hi", "--out", "a.wav", "--voice", "nobody"], "kristin"],
  [["calls"], "There is no call log"],
])("%j fails with a clear message", async (args, message) => {
  const { code, stderr } = await sealine(folderWith({ "broken/agent.md": markdown("name: A\ngreting: Hi") }), args);
  expect(code).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("serve answers a call, and if it is killed the caller reaches the fallback and the log is kept", async () => {
  const carrier = await SimulatedCarrier.start(realClock());
  onTestFinished(() => carrier.close());
  const { authToken, apiUrl, publicUrl } = carrier.settings;
  const cwd = folderWith({
    "a/agent.md": markdown("name: A\ngreeting: Hello.\nfallback: +1 415 555 0199"),
    ".env": `TWILIO_AUTH_TOKEN=${authToken}\nTWILIO_API_URL=${apiUrl}\nSEALINE_PUBLIC_URL=${publicUrl}`,
  });
  const server = spawn(process.execPath, [MAIN, "serve", "a", "--port", "0", "--host", "127.0.0.1"], { cwd, env: ENV });
  onTestFinished(() => server.kill("SIGKILL"));
  let url;
  for await (const line of createInterface({ input: server.stdout })) {
    url = JSON.parse(line).url;
    if (url) break;
  }
  server.stdout.resume();

  const farEnd = await carrier.dial(url);
  const stored = async () => {
    const [call] = (await sealine(cwd, ["calls", "--json"])).stdout.match(/(?<="id":")\w+/) ?? [];
    return call && (await sealine(cwd, ["calls", call])).stdout;
  };
  await expect.poll(stored, { timeout: 20_000 }).toContain("Hello.");
  server.kill("SIGKILL");
  await once(server, "exit");
  expect(await farEnd.ended).toEqual({ verb: "Dial", text: "+14155550199" });
  expect(await stored()).toContain("Hello.");
});
