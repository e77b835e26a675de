import { Readable } from "node:stream";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { causeOf } from "#core";
import { campaignInput, campaignView, MAX_LIST_BYTES, NO_CONSENT, textOf } from "#dialer";
import { checkList } from "../outbound/lists.ts";
import { resultsCsv } from "../outbound/results.ts";
import { agentNamed, requireDialling } from "./agents.ts";
import { ApiError, badRowView } from "./errors.ts";
import { agentName, byId, once, page, type Routes, responses } from "./routes.ts";

const FORM = "multipart/form-data";

const upload = campaignInput.extend({
  agent: agentName,
  list: z.string().describe("The CSV file's text. In a form, the file itself."),
  skipBadRows: z.boolean().default(false).describe("Call the good rows of a list that has bad ones."),
});

const listView = z.object({
  rows: z.int().describe("How many numbers may be called."),
  facts: z.array(z.string()),
  bad: z.array(badRowView),
  duplicates: z.array(z.object({ line: z.int(), firstLine: z.int() })),
});

const TEXT_FIELDS = ["agent", "from", "goal", "onBehalfOf", "ownerNumber", "name", "consent", "list"];

/** A form has the fields of the JSON body. Those that are not text hold JSON. */
async function readForm({ headers }: FastifyRequest, body: Buffer): Promise<unknown> {
  const form = await new Response(body, { headers: { "content-type": headers["content-type"] ?? FORM } })
    .formData()
    .catch((error) => Promise.reject(new ApiError(400, `The form cannot be read: ${causeOf(error)}`)));
  const fields = [...form].map(async ([name, value]) => {
    const text = typeof value === "string" ? value : textOf(new Uint8Array(await value.arrayBuffer()));
    try {
      return [name, TEXT_FIELDS.includes(name) ? text : JSON.parse(text)];
    } catch {
      return [name, text];
    }
  });
  return Object.fromEntries(await Promise.all(fields));
}

export const campaignRoutes: Routes = (app, parts, done) => {
  const { campaigns } = parts.desk;
  const response = responses({ 200: campaignView });
  const consumes = ["application/json", FORM];
  app.addContentTypeParser(FORM, { parseAs: "buffer" }, readForm);

  async function read(body: { agent?: string; from?: string; consent?: string; list: string }) {
    const agent = agentNamed(parts, body.agent);
    const { rows, hasConsent, ...report } = await checkList(agent, Buffer.from(body.list), body.from);
    if (!hasConsent && !body.consent) throw new ApiError(400, `${NO_CONSENT}, or say in "consent" how they all did.`);
    return { agent: agent.name, rows, report: { ...report, rows: rows.length } };
  }

  app.post(
    "/campaigns/check",
    {
      bodyLimit: MAX_LIST_BYTES,
      schema: {
        summary: "Check a list, and dial nothing",
        consumes,
        body: upload.partial({ goal: true }),
        response: responses({ 200: listView }),
      },
    },
    async ({ body }) => (await read(body)).report,
  );

  app.post(
    "/campaigns",
    {
      bodyLimit: MAX_LIST_BYTES,
      schema: {
        summary: "Call a list",
        consumes,
        headers: once,
        body: upload,
        response: responses({ 201: campaignView.extend({ list: listView }) }),
      },
    },
    async ({ body, headers }, reply) => {
      const { list: _, skipBadRows, ...input } = body;
      const { agent, rows, report } = await read(body);
      if (report.bad.length > 0 && !skipBadRows)
        throw new ApiError(400, 'The list has bad rows. Correct them, or set "skipBadRows".', report.bad);
      await requireDialling(parts, agent);
      const campaign = await campaigns.create({ ...input, agent }, rows, {
        idempotencyKey: headers["idempotency-key"],
      });
      return reply.code(201).send({ ...campaign, list: report });
    },
  );

  app.get(
    "/campaigns",
    {
      schema: {
        summary: "List campaigns, the latest first",
        querystring: page,
        response: responses({ 200: z.array(campaignView) }),
      },
    },
    ({ query }) => campaigns.list(query),
  );

  const actions = [
    ["get", "GET", "", "Get a campaign's progress"],
    ["pause", "POST", "/pause", "Place no more calls for now"],
    ["resume", "POST", "/resume", "Carry on calling"],
    ["cancel", "POST", "/cancel", "Place no more calls, for good"],
  ] as const;
  for (const [action, method, path, summary] of actions) {
    app.route({
      method,
      url: `/campaigns/:id${path}`,
      schema: { summary, params: byId, response },
      handler: ({ params }) => campaigns[action](params.id),
    });
  }

  app.get(
    "/campaigns/:id/results",
    {
      schema: {
        summary: "Get every row as it stands: as CSV, or as one task a line in JSON",
        params: byId,
        querystring: z.strictObject({ format: z.enum(["csv", "jsonl"]).default("csv") }),
      },
    },
    async ({ params, query }, reply) => {
      const { id } = await campaigns.get(params.id);
      const tasks = campaigns.results(id);
      if (query.format === "csv") return reply.type("text/csv; charset=utf-8").send(Readable.from(resultsCsv(tasks)));
      return reply.type("application/jsonl").send(Readable.from(tasks).map((task) => `${JSON.stringify(task)}\n`));
    },
  );
  done();
};
