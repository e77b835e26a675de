import type { IncomingMessage } from "node:http";
import { parse } from "node:querystring";
import { text } from "node:stream/consumers";
import { z } from "zod";
import type { Call } from "./call.ts";
import type { Network } from "./network.ts";
import { createForm, type Placing } from "./placing.ts";

/** Undefined if the response is to be lost. */
type Response = [status: number, body: object] | undefined;

const ROUTE = /^\/2010-04-01\/Accounts\/(\w+)\/Calls(?:\/(\w+))?\.json$/;
const MISSING: Record<string, number> = { To: 21201, From: 21213, Url: 21205 };
const INVALID: Record<string, number> = { To: 21211, From: 21212, Url: 21205, StatusCallbackEvent: 21626 };
const INVALID_PARAMETER = 20001;

const listQuery = z.strictObject({
  To: z.string().optional(),
  From: z.string().optional(),
  PageSize: z.coerce.number().int().min(1).max(1000).default(50),
});
const updateForm = z.union([
  z.strictObject({ Status: z.enum(["completed", "canceled"]) }),
  z.strictObject({ Twiml: z.string().max(4000) }),
  z.strictObject({ TimeLimit: createForm.shape.TimeLimit.unwrap() }),
]);

function error(status: number, code: number, message: string): Response {
  return [status, { code, message, more_info: `https://www.twilio.com/docs/errors/${code}`, status }];
}

function resourceOf({ sid, status, setup, network, createdAt, durationSeconds }: Call): object {
  return {
    sid,
    account_sid: network.accountSid,
    from: setup.from,
    to: setup.to,
    direction: setup.direction,
    status,
    date_created: createdAt.toUTCString().replace("GMT", "+0000"),
    duration: durationSeconds?.toString() ?? null,
  };
}

function create({ faults, random, whoIsAt }: Network, placing: Placing, fields: Record<string, unknown>): Response {
  if (random() < faults.throttled) return error(429, 20429, "Too Many Requests");
  const { data: form, error: problem } = createForm.safeParse(fields);
  if (!form) {
    const name = String(problem.issues[0]?.path[0]);
    return error(400, (name in fields ? INVALID : MISSING)[name] ?? INVALID_PARAMETER, z.prettifyError(problem));
  }
  const callee = whoIsAt(form.To);
  if (callee === "invalid") return error(400, 21211, `The 'To' number ${form.To} is not a valid phone number.`);
  if (callee === "barred") return error(400, 21215, `Account not authorized to call ${form.To}.`);
  const { call, queueMs } = placing.place(form, callee);
  if (random() < faults.lostResponses) return undefined;
  return [201, { ...resourceOf(call), queue_time: String(Math.round(queueMs)) }];
}

function list({ calls }: Network, fields: object): Response {
  const { data: query, error: problem } = listQuery.safeParse(fields);
  if (!query) return error(400, INVALID_PARAMETER, z.prettifyError(problem));
  const { To, From, PageSize } = query;
  const found = [...calls.values()].filter(({ setup: { to, from } }) => to === (To ?? to) && from === (From ?? from));
  return [200, { calls: found.reverse().slice(0, PageSize).map(resourceOf), page_size: PageSize, next_page_uri: null }];
}

function update(call: Call, fields: object): Response {
  const { data: form } = updateForm.safeParse(fields);
  if (!form)
    return error(400, INVALID_PARAMETER, "An update takes a Status, a TimeLimit, or up to 4000 characters of Twiml.");
  if (call.over.aborted || (!("Status" in form) && !call.script)) return error(400, 21220, "Call is not in-progress.");
  try {
    if ("Twiml" in form) call.script?.replace(form.Twiml);
    else if ("TimeLimit" in form) call.limit(form.TimeLimit);
    else if (form.Status === "completed" || !call.farEnd) call.end();
  } catch (problem) {
    call.violate(problem);
    return error(400, 12100, "Document parse failure");
  }
  return [200, resourceOf(call)];
}

/** Twilio's Calls API: create, list, fetch and update. */
export async function respond(network: Network, placing: Placing, request: IncomingMessage): Promise<Response> {
  const credentials = Buffer.from(`${network.accountSid}:${network.webhooks.authToken}`).toString("base64");
  if (request.headers.authorization !== `Basic ${credentials}`) return error(401, 20003, "Authenticate");
  const [path = "", query = ""] = (request.url ?? "").split("?");
  const [, accountSid, callSid] = ROUTE.exec(path) ?? [];
  const call = network.calls.get(callSid ?? "");
  if (accountSid !== network.accountSid || (callSid && !call)) return error(404, 20404, `${path} was not found`);
  if (request.method === "GET") return call ? [200, resourceOf(call)] : list(network, { ...parse(query) });
  if (request.method !== "POST") return error(405, 20004, "Method not allowed");

  const isForm = request.headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
  const fields = isForm ? { ...parse(await text(request)) } : {};
  return call ? update(call, fields) : create(network, placing, fields);
}
