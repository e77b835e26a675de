import { XMLParser, XMLValidator } from "fast-xml-parser";
import { z } from "zod";

const MAX_DOCUMENT_BYTES = 64 * 1024;

const keys = z.string().regex(/^[0-9A-D#*wW]+$/);
const seconds = z.coerce.number().int().min(1).max(600);
const phoneNumber = z.string().regex(/^\+[1-9]\d{6,14}$/);
const element = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.strictObject({ name: z.literal(name), ...shape });

const say = element("Say", { text: z.string().max(4096) });
const noun = z.discriminatedUnion("name", [
  element("Number", { text: phoneNumber, url: z.url().optional(), sendDigits: keys.max(32).optional() }),
  element("Sip", { text: z.string().regex(/^sips?:\S+$/i), url: z.url().optional() }),
]);

const verb = z.discriminatedUnion("name", [
  say,
  element("Play", { digits: keys }),
  element("Connect", { children: z.tuple([element("Stream", { url: z.url() })]) }),
  element("Dial", {
    text: phoneNumber.optional(),
    children: z.tuple([noun]).optional(),
    action: z.url().optional(),
    callerId: phoneNumber.optional(),
    timeout: seconds.default(30),
  }),
  element("Gather", {
    action: z.url(),
    numDigits: z.coerce.number().int().min(1),
    timeout: seconds.default(5),
    children: z.array(say).default([]),
  }),
  element("Hangup", {}),
  element("Reject", { reason: z.enum(["rejected", "busy"]).optional() }),
]);

const document = z.tuple([element("Response", { children: z.array(verb).default([]) })]);

export type Verb = z.infer<typeof verb>;
export type VerbNamed<Name extends Verb["name"]> = Extract<Verb, { name: Name }>;

/** The last thing that the carrier did with a call. */
export type Afterwards = { verb: "Dial" | "Say"; text: string } | { verb: "Reject" | "Busy" | "Hangup" };

const parser = new XMLParser({
  preserveOrder: true,
  ignoreDeclaration: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
});

type XmlNode = Record<string, unknown>;

function contentOf(nodes: XmlNode[]): { text?: string; children?: object[] } {
  const text = nodes.map((node) => node["#text"] ?? "").join("");
  const children = nodes.flatMap(({ ":@": attributes, "#text": _, ...tag }) =>
    Object.entries(tag).map(([name, inner]) => ({ name, ...(attributes as object), ...contentOf(inner as XmlNode[]) })),
  );
  return { ...(text && { text }), ...(children.length > 0 && { children }) };
}

/** It throws on anything that Twilio would refuse, or that the simulator cannot run. */
export function readTwiml(xml: string): Verb[] {
  const isSound = Buffer.byteLength(xml) <= MAX_DOCUMENT_BYTES && XMLValidator.validate(xml) === true;
  const { data } = document.safeParse(isSound && contentOf(parser.parse(xml)).children);
  if (!data) throw new Error(`The simulator cannot run this TwiML: ${xml.slice(0, 1000)}`);
  return data[0].children;
}

export function afterwardsOf(verb: Verb | undefined): Afterwards {
  if (verb?.name === "Say") return { verb: "Say", text: verb.text };
  if (verb?.name === "Dial") return { verb: "Dial", text: verb.children?.[0].text ?? verb.text ?? "" };
  if (verb?.name === "Reject") return { verb: verb.reason === "busy" ? "Busy" : "Reject" };
  return { verb: "Hangup" };
}
