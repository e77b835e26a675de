import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { realClock, usageOf, waterfallOf } from "#core";
import { serve, serveApi } from "#runtime";
import { SimulatedCarrier } from "#simulator";
import { startTelemetry } from "../../packages/runtime/telemetry/telemetry.ts";
import { ENV, envOf } from "../support/command-line.ts";
import { answeredCall } from "../support/fake-call.ts";
import { folderWith, markdown } from "../support/folders.ts";

const PRIVATE = /Ottoline|parcel|Narnia|5550123/;
let log;

/** A plain turn, one with a tool, one that is cut in on, and one whose tool and model both fail. */
beforeAll(async () => {
  const script = [
    { afterTool: "track", say: "It is in Narnia.", afterMs: 100 },
    { when: "parcel", call: { name: "track", args: { name: "Ottoline" } }, afterMs: 400 },
    { when: "refund", call: { name: "refund" } },
    { say: "Good day to you Ottoline, and welcome.", afterMs: 450 },
  ];
  const refuse = () => Promise.reject(new Error("Ottoline has no account."));
  const tools = { track: { readOnly: true, afterMs: 300, run: () => "Narnia" }, refund: { run: refuse } };
  const call = await answeredCall({ script, tools, fillers: false });
  for (const words of ["is this Ottoline?", "where is my parcel?", "is it open?", "or shut?", "can I get a refund?"]) {
    await call.say(words);
    await (words === "is it open?" ? call.untilAudible() : call.untilQuiet());
  }
  call.call.closed();
  log = call.call.log;
});

afterEach(() => vi.unstubAllEnvs());

async function observed(events = log, onProblem = (message) => expect.fail(message)) {
  const inference = { strain: () => [{ name: "voice", workers: 2, waiting: 3, busyMs: 1500 }] };
  const telemetry = await startTelemetry({ agents: [{ name: "Test" }], inference, callLimit: () => 12, onProblem });
  for (const event of events) telemetry.observe(event, "c1");
  const text = await telemetry.metrics();
  await telemetry.close();
  const samples = text.split("\n").flatMap((line) => (/^\w/.test(line) ? [line.split(/ (?=\S+$)/)] : []));
  const short = (name) => name.replace(/^sealine_|agent="Test",?/g, "").replace("{}", "");
  return { text, values: Object.fromEntries(samples.map(([name, value]) => [short(name), Number(value)])) };
}

/** As strict as a collector about the route and the encoding. */
async function collector(status = 200) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const type = request.headers["content-type"];
    const isOtlp = request.method === "POST" && request.url === "/v1/traces" && /\/(json|x-protobuf)$/.test(type);
    if (isOtlp) requests.push({ type, body, headers: request.headers });
    response.writeHead(isOtlp ? status : 404, { "content-type": type }).end(type.endsWith("json") ? "{}" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  return requests;
}

test("metrics agree with the call's log, and hold nothing of the caller's", async () => {
  const { text, values } = await observed();
  const whole = waterfallOf(log).filter(({ cutIn }) => !cutIn);
  const seconds = (msOf) => expect.closeTo(whole.reduce((sum, turn) => sum + msOf(turn) / 1000, 0));
  expect(values).toMatchObject({
    live_calls: 0,
    'calls_total{direction="inbound",outcome="caller_left"}': 1,
    'calls_total{direction="inbound",outcome="failed"}': 0,
    answers_total: 4,
    cut_ins_total: 1,
    answer_delay_seconds_count: 3,
    answer_delay_seconds_sum: seconds(({ delayMs }) => delayMs),
    'stage_seconds_sum{stage="first_token"}': seconds(({ stages }) => stages.firstToken),
    'stage_seconds_sum{stage="tools"}': 0.3,
    'tool_runs_total{tool="track",status="ok"}': 1,
    'tool_runs_total{tool="refund",status="failed"}': 1,
    'model_tokens_total{kind="output"}': usageOf(log).outputTokens,
    'faults_total{part="thinker"}': 1,
    'inference_queued_jobs{pool="voice"}': 3,
    'inference_busy_seconds_total{pool="voice"}': 1.5,
  });
  expect(text).not.toMatch(PRIVATE);
});

test("a turn is counted once its reply is over, without waiting for the call to end", async () => {
  const { values } = await observed(log.slice(0, log.findIndex(({ how }) => how === "finished") + 1));
  expect(values).toMatchObject({ live_calls: 1, answer_delay_seconds_count: 1 });
});

test("a call is one trace, in which turns hold their stages and tools, with no words", async () => {
  const requests = await collector();
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json");
  vi.stubEnv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=phones");
  vi.stubEnv("OTEL_SERVICE_NAME", "front-desk");
  await observed();
  expect(requests).toMatchObject([{ headers: { "x-team": "phones" } }]);
  expect(`${requests[0].body}`).not.toMatch(/Ottoline|parcel|Narnia|\+1415/);
  const [{ resource, scopeSpans }] = JSON.parse(requests[0].body).resourceSpans;
  expect(resource.attributes).toContainEqual({ key: "service.name", value: { stringValue: "front-desk" } });

  const { spans } = scopeSpans[0];
  const under = (parent) => spans.filter(({ parentSpanId }) => parentSpanId === parent?.spanId);
  const lengthMs = (span) => Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6;
  const [call] = under(undefined);
  expect([call.name, lengthMs(call), new Set(spans.map(({ traceId }) => traceId)).size]).toEqual([
    "call",
    log.at(-1).atMs,
    1,
  ]);
  expect(under(call).map(({ name }) => name)).toEqual(["turn", "turn", "turn", "turn", "execute_tool refund"]);
  const turn = under(under(call)[1]);
  const isOnPath = ({ attributes }) => attributes.some(({ key, value }) => /hidden/.test(key) && !value.boolValue);
  expect(turn.filter(isOnPath).reduce((sum, span) => sum + lengthMs(span), 0)).toBe(waterfallOf(log)[1].delayMs);
  expect(lengthMs(turn.find(({ name }) => name === "execute_tool track"))).toBe(300);
});

test("spans go as protobuf by default, and a collector that refuses them is reported", async () => {
  const requests = await collector(400);
  const problems = [];
  await observed(log, (message) => problems.push(message));
  expect(requests).toMatchObject([{ type: "application/x-protobuf" }]);
  expect(`${requests[0].body}`).toContain("first token");
  expect(problems).toEqual([expect.stringContaining("The OTLP collector takes no spans")]);
});

test.each([
  ["OTEL_SDK_DISABLED", "true", []],
  ["OTEL_TRACES_EXPORTER", "none", []],
  ["OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", [expect.stringContaining("Use http/protobuf")]],
])("with %s=%s no span is sent", async (name, value, expected) => {
  const requests = await collector();
  vi.stubEnv(name, value);
  const problems = [];
  await observed(log, (message) => problems.push(message));
  expect([requests, problems]).toEqual([[], expected]);
});

test("the tracing SDK is loaded only when spans are asked for", async () => {
  const program = `import("./dist/packages/runtime/telemetry/telemetry.js")
    .then(({ startTelemetry }) => startTelemetry({ agents: [] }))
    .then(() => console.log(Object.keys(require.cache).some((file) => /opentelemetry.(sdk|exporter)/.test(file))))`;
  const loads = async (env) =>
    (await promisify(execFile)(process.execPath, ["-e", program], { env: { PATH: ENV.PATH, ...env } })).stdout.trim();
  await collector();
  const { OTEL_EXPORTER_OTLP_ENDPOINT } = process.env;
  expect([await loads({}), await loads({ OTEL_EXPORTER_OTLP_ENDPOINT })]).toEqual(["false", "true"]);
});

test("a real server gives its metrics on the private port alone, for the token", async () => {
  const carrier = await SimulatedCarrier.start(realClock());
  onTestFinished(() => carrier.close());
  const dataDir = folderWith({ "agent.md": markdown("name: Shop\ngreeting: Hello.\nfillers: false") });
  const service = await serve({ agents: [dataDir], host: "127.0.0.1", port: 0, dataDir, env: envOf(carrier) });
  onTestFinished(() => service.close());
  const api = await serveApi(service, { port: 0, dataDir, env: {} });
  onTestFinished(api.close);
  const scrape = (url, token) => fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  const metrics = expect.poll(async () => (await scrape(api.url, api.token)).text(), { timeout: 30_000 });

  const caller = await carrier.dial(service.url);
  await metrics.toContain('sealine_live_calls{agent="Shop"} 1');
  caller.hangUp();
  await metrics.toContain('sealine_calls_total{agent="Shop",direction="inbound",outcome="caller_left"} 1');
  await metrics.toMatch(/sealine_inference_busy_seconds_total\{pool="voice"\} \d+\.\d+/);
  await metrics.toMatch(/sealine_event_loop_delay_seconds_count [1-9]/);
  expect([(await scrape(api.url, "wrong")).status, (await scrape(service.url, api.token)).status]).toEqual([401, 404]);
});
