// The API and the MCP server on live calls, over real audio and in simulated time.
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { followCall, loadAgent, mcpServerOf, Phone, serveApi } from "#runtime";
import { apiClient } from "../support/api-client.ts";
import { ENV } from "../support/command-line.ts";
import { COMPANY } from "../support/company.ts";
import { folderWith, markdown } from "../support/folders.ts";

test("a live call's question is answered through MCP, and in secret through the API", async () => {
  const dataDir = folderWith({
    // A card would have the second task ask before its call, and not during it.
    "agent.md": markdown("name: Ada\nnumbers: +14155550199\nlearn: false"),
    "companies/sam.yaml": COMPANY,
  });
  const agent = await loadAgent(dataDir);
  const phone = await Phone.open(agent, { dataDir, env: ENV, simulate: true });
  onTestFinished(() => phone.close());
  const api = await serveApi({ agents: [agent], desk: phone.desk, store: phone.store }, { port: 0, dataDir, env: {} });
  onTestFinished(() => api.close());
  const send = apiClient(api.url, api.token);
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await (await mcpServerOf(phone)).connect(theirs);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(ours);
  onTestFinished(() => client.close());
  const use = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  const errand = { to: "+14155550142", goal: "Lower my bill; accept $80 or less" };

  const { id } = await use("place_call", { ...errand, notBefore: "2099-01-01T00:00:00Z" });
  expect(await use("cancel_call", { id })).toMatchObject({ status: "canceled", calls: [] });
  expect(await use("resume_call", { id, facts: { zip: "02139" } })).toMatchObject({ facts: { zip: "02139" } });
  // Simulated time stands still during `ask`, which itself gives no answer.
  const first = await followCall(phone, id, {
    async ask() {
      const [{ id: questionId }] = (await use("follow_call", { id })).questions;
      await use("answer_question", { id, questionId, value: "44718203" });
    },
  });
  expect(first).toMatchObject({ status: "done", accepted: { price: 70 } });

  const second = await use("place_call", errand);
  const statuses = [];
  await followCall(phone, second.id, {
    async ask() {
      const [question] = (await send(`GET /tasks/${second.id}`)).body.questions;
      const route = `POST /tasks/${second.id}/answers/${question.id}`;
      for (const value of ["44718203", "1"]) statuses.push((await send(route, { value, secret: true })).status);
    },
  });
  expect(statuses).toEqual([200, 409]);
  const { body } = await send(`GET /tasks/${second.id}`);
  expect(body).toMatchObject({ status: "done", accepted: { price: 70 } });
  expect(JSON.stringify([body, await phone.store.log(body.calls[0].callId)])).not.toMatch(
    /44718203|seven,? one,? eight/,
  );
}, 300_000);
