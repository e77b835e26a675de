import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { defaultModelsDir, Inference } from "#inference";
import { obtainModel } from "../../packages/inference/model-store.ts";

const WEIGHTS = randomBytes(300_000);
const SPEC = {
  source: { repository: "maker/toy", revision: "abc" },
  files: {
    graph: { path: "onnx/toy.onnx", bytes: WEIGHTS.length, sha256: createHash("sha256").update(WEIGHTS).digest("hex") },
  },
};

const whole = (response) => response.end(WEIGHTS);
const status = (code: number) => (response) => response.writeHead(code).end();
const cutShort = (response) =>
  response.write(WEIGHTS.subarray(0, 100_000), () => setTimeout(() => response.destroy(), 50));
const rest = (response, request) => response.writeHead(206).end(WEIGHTS.subarray(/\d+/.exec(request.headers.range)[0]));

/** A hub that gives the answers in turn, and then repeats the last. */
async function hub(...answers) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    (answers[requests.length - 1] ?? answers.at(-1))(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const modelsDir = await mkdtemp(join(tmpdir(), "sealine-models-"));
  const stop = () => server.close().closeAllConnections();
  onTestFinished(async () => {
    stop();
    await rm(modelsDir, { recursive: true });
  });
  const place = { modelsDir, hubUrl: `http://127.0.0.1:${server.address().port}` };
  const obtain = (more = {}) => obtainModel("toy", SPEC, { ...place, signal: new AbortController().signal, ...more });
  const path = join(modelsDir, "toy", "toy.onnx");
  const isWhole = async () => WEIGHTS.equals(await readFile(path));
  const stored = async () => (await readdir(join(modelsDir, "toy"))).filter((name) => !name.endsWith(".checked"));
  return { place, requests, stop, obtain, path, isWhole, stored };
}

test("downloads once with progress, and then works offline", async () => {
  const { obtain, requests, stop, path, isWhole } = await hub(whole);
  const onProgress = vi.fn();
  expect((await obtain({ onProgress })).graph.path).toBe(path);
  expect(await isWhole()).toBe(true);
  expect(requests).toEqual(["/maker/toy/resolve/abc/onnx/toy.onnx"]);
  expect(onProgress).toHaveBeenLastCalledWith({ model: "toy", doneBytes: 300_000, totalBytes: 300_000 });
  stop();
  expect((await obtain()).graph.path).toBe(path);
});

test("a file that has been checked is checked again only when it changes", async () => {
  const { obtain, path, isWhole, requests } = await hub(whole);
  await obtain();
  await obtain();
  const later = new Date("2100-01-01");
  await utimes(`${path}.checked`, later, later);
  await obtain();
  expect((await stat(`${path}.checked`)).mtime).toEqual(later);

  const { mtime, ctimeMs } = await stat(path);
  while ((await stat(path)).ctimeMs === ctimeMs) await writeFile(path, Buffer.alloc(WEIGHTS.length));
  await utimes(path, mtime, mtime);
  await obtain();
  expect([await isWhole(), requests.length]).toEqual([true, 2]);
});

test("a file is used where no note of its check can be written", async () => {
  const { obtain, path, requests } = await hub(whole);
  await obtain();
  await mkdir(`${path}.checked`);
  await obtain();
  expect(requests.length).toBe(1);
});

test("several downloads at once leave one whole file", async () => {
  const { obtain, stored, isWhole } = await hub(whole);
  await Promise.all([obtain(), obtain(), obtain(), obtain()]);
  expect([await stored(), await isWhole()]).toEqual([["toy.onnx"], true]);
});

test("a damaged file is replaced, and what a killed download left is cleared away", async () => {
  const { obtain, path, stored, isWhole } = await hub(whole);
  await obtain();
  await writeFile(path, Buffer.alloc(WEIGHTS.length));
  await writeFile(`${path}.old.part`, "half");
  await utimes(`${path}.old.part`, 0, 0);
  await obtain();
  expect([await stored(), await isWhole()]).toEqual([["toy.onnx"], true]);
});

test.each([
  ["a dropped connection", [cutShort, rest]],
  ["a dropped connection to a server that ignores ranges", [cutShort, whole]],
  ["a busy server", [status(503), whole]],
])("recovers from %s", async (_, answers) => {
  const { obtain, isWhole } = await hub(...answers);
  await obtain();
  expect(await isWhole()).toBe(true);
});

test.each([
  ["expected SHA-256", (response) => response.end("<html>Please sign in</html>")],
  ["expected SHA-256", (response) => response.write(Buffer.concat([WEIGHTS, WEIGHTS]))],
  ["HTTP 404", status(404)],
])("reports %s and keeps nothing", async (cause, answer) => {
  const { obtain, stored, requests } = await hub(answer);
  await expect(obtain()).rejects.toThrow(cause);
  expect([await stored(), requests.length]).toEqual([[], 1]);
});

test("offline, the error says which file to put where", async () => {
  const { obtain, stop, path } = await hub(whole);
  stop();
  await expect(obtain()).rejects.toThrow(new RegExp(`onnx/toy.onnx: .*ECONNREFUSED.*save that file as ${path}`));
});

test("a folder that cannot be written to is not blamed on the network", async () => {
  const { obtain, place } = await hub(whole);
  await writeFile(join(place.modelsDir, "toy"), "a file in the way");
  await expect(obtain()).rejects.toThrow(/^Cannot save .*toy.onnx/);
});

test("closing stops a download and removes its part", async () => {
  const { place } = await hub((response) => response.write("a slow start"));
  const inference = new Inference({ ...place, onProgress: () => void inference.close() });
  await expect(inference.files("piper-john")).rejects.toThrow("closed");
  expect(await readdir(join(place.modelsDir, "piper-john"))).toEqual([]);
});

test("the default folder follows XDG_CACHE_HOME", () => {
  vi.stubEnv("XDG_CACHE_HOME", tmpdir());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(defaultModelsDir()).toBe(join(tmpdir(), "sealine", "models"));
});
