import { readFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import type { Api } from "#runtime";
import { type Inputs, numberOf } from "./inputs.ts";
import { ownCpuMs, type Recorder } from "./table.ts";

/** The processor time is this process's, so it has the client's too. */
export async function timeRoutes(api: Api, inputs: Inputs, record: Recorder): Promise<void> {
  const { callId, taskId, campaignId, cardId, size } = inputs;
  const ids: Record<string, string> = { CALL: callId, TASK: taskId, CAMPAIGN: campaignId, CARD: cardId };
  const headers = { authorization: `Bearer ${api.token}` };

  /** A route that needs a live call, or something that these inputs lack, is timed to its refusal. */
  function time(route: string, json?: object, status = 200) {
    const [method, path] = route.replace(/(?<=\/)[A-Z]+/g, (name) => ids[name] ?? name).split(" ");
    const body = json && Buffer.from(JSON.stringify(json));
    const request = { method, body, headers: { ...headers, ...(body && { "content-type": "application/json" }) } };
    async function measure() {
      const stalls = monitorEventLoopDelay({ resolution: 2 });
      stalls.enable();
      await delay(3);
      const [startMs, startCpuMs] = [performance.now(), ownCpuMs()];
      const response = await fetch(`${api.url}${path}`, request);
      if (response.status - status >= 100 || response.status < status)
        throw new Error(`${route}: ${response.status} ${await response.text()}`);
      await response.body?.pipeTo(new WritableStream());
      const timing = { ms: performance.now() - startMs, cpuMs: ownCpuMs() - startCpuMs };
      stalls.disable();
      return { ...timing, stallMs: stalls.max / 1e6 };
    }
    return record(status === 200 ? route : `${route} (refused)`, measure, { once: method !== "GET" });
  }

  await time("GET /metrics");
  for (const path of [
    ...["openapi.json", "agents", "figures", "figures?since=2020-01-01&stepHours=168", "diagnoses", "webhooks"],
    ...["", "?q=refund", "?q=zeppelin", "?number=415-551-9042", "?outcome=failed", "?live=true"].map(
      (query) => `calls${query}`,
    ),
    ...["", "/log", "/events", "/peaks", "/audio", "/scenario"].map((part) => `calls/CALL${part}`),
    ...["tasks?limit=1000", "tasks?status=calling", "tasks/TASK", "do-not-call?limit=1000"],
    ...["campaigns", "campaigns/CAMPAIGN", "campaigns/CAMPAIGN/results"],
    ...["cards", "cards/CARD", "cards/CARD/calls", "approvals", "summaries"],
  ])
    await time(`GET /api/${path}`);

  const task = { to: numberOf(415, 0), goal: "Renew my garden permit", anyway: true };
  const campaign = { goal: "Remind them", list: readFileSync(join(inputs.folder, "list.csv"), "utf8") };
  const numbers = Array.from({ length: Math.min(size.rows, 10_000) }, (_, at) => numberOf(646, at));
  await time("POST /api/passes", { path: "/api/calls" });
  await time("POST /api/talk", {});
  await time("POST /api/briefings", task);
  await time("POST /api/tasks", task);
  await time("POST /api/tasks/TASK/cancel");
  await time("GET /api/tasks/TASK/events");
  await time("POST /api/tasks/TASK/resume");
  await time("POST /api/campaigns/check", campaign);
  await time("POST /api/campaigns", campaign);
  for (const action of ["pause", "resume", "cancel"]) await time(`POST /api/campaigns/CAMPAIGN/${action}`);
  await time("POST /api/do-not-call", { numbers });
  await time(`DELETE /api/do-not-call/${numbers[0]}`);
  await time("POST /api/cards/CARD/corrections", { add: [{ section: "notes", text: "Ask for Sam." }] });
  await time("POST /api/learn");
  await time("GET /api/calls/CALL/debrief");
  await time("POST /api/tasks/TASK/answers/1", {}, 409);
  await time("POST /api/calls/CALL/hang-up", undefined, 409);
  await time("POST /api/webhooks/1/retry", undefined, 404);
  await time("DELETE /api/calls/CALL");
  await time("DELETE /api/people/+14155519042");
  await time("POST /api/prune", { callDays: 360 });
}
