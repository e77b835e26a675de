import { expect, test, vi } from "vitest";
import { realClock, VirtualClock } from "#core";
import { doctor, loadAgent } from "#runtime";
import { addressOf } from "../../packages/runtime/service-address.ts";
import { voiceOf } from "../../packages/runtime/voices.ts";
import { KEY, standIn } from "../providers/speech-stand-ins.ts";
import { fakeVoice, Lexicon } from "../support/fake-speech.ts";
import { folderWith, markdown } from "../support/folders.ts";
import { say } from "./say.ts";

const folderOf = (settings) => folderWith({ "agent.md": markdown(`name: Ada\n${settings}`) });
const agentWith = (settings) => loadAgent(folderOf(settings));
const hosted = (provider, more = "") => `voice: { provider: ${provider}, id: ada, model: model-x, ${more} }`;

test.each([
  ["voice: { provider: cartesia, id: ada }", 'agent.md:3: "model" is missing.'],
  [hosted("cartezia"), 'Did you mean "cartesia"?'],
  [hosted("cartesia", "fallback: jon"), 'Did you mean "john"?'],
  [hosted("cartesia", "keyEnv: sk-123"), "not the key itself"],
  ["pronunciations: [SQL]", '"pronunciations" must be a set of keys and values.'],
])("%s is refused", async (settings, problem) => {
  await expect(agentWith(settings)).rejects.toThrow(problem);
});

test("a usual key goes only to the host that it was set for", async () => {
  const env = { OPENAI_API_KEY: "o", OPENAI_BASE_URL: "http://127.0.0.1:1/v1", CARTESIA_API_KEY: "c", MINE: "m" };
  const endpoint = async (...settings) => {
    const { voice, locate } = await agentWith(hosted(...settings));
    return addressOf(voice, env, (...path) => locate(["voice", ...path]));
  };
  expect(await endpoint("openai")).toMatchObject({ url: env.OPENAI_BASE_URL, key: "o" });
  expect(await endpoint("openai", "url: http://127.0.0.1:2/v1")).toMatchObject({ key: undefined });
  expect(await endpoint("cartesia")).toMatchObject({ key: "c" });
  expect(await endpoint("cartesia", "url: ws://127.0.0.1:2, keyEnv: MINE")).toMatchObject({ key: "m" });
  await expect(endpoint("cartesia", "url: ws://127.0.0.1:2")).rejects.toThrow('name the key for it in "keyEnv"');
  await expect(endpoint("elevenlabs")).rejects.toThrow("agent.md:3: ELEVENLABS_API_KEY is not set.");
});

async function hostedAgent(clock, faults = {}) {
  const service = await standIn("cartesia", faults);
  const settings = hosted("cartesia", `url: "${service.url}", keyEnv: VOICE_KEY, fallback: john`);
  const agent = await agentWith(`${settings}\npronunciations: { Nguyen: win }`);
  const [lexicon, causes] = [new Lexicon(), []];
  const speech = { voice: vi.fn(async () => fakeVoice(lexicon, clock)) };
  const parts = { speech, clock, env: { VOICE_KEY: KEY }, fixedPhrases: ["Hello, Ms. Nguyen."] };
  const voice = await voiceOf(agent, { ...parts, onFallback: (cause) => causes.push(cause) });
  return { service, lexicon, causes, speech, voice };
}

test("a fixed phrase is fetched once, after the voice is ready", async () => {
  const { service, voice } = await hostedAgent(realClock());
  expect(service.requests).toEqual([]);
  await vi.waitFor(() => expect(service.requests).toEqual([{ text: "Hello, Miz Win." }]));
  await say(voice, "This comes after it, and takes longer.");
  expect((await say(voice, "Hello, Ms. Nguyen.")).written).toEqual(["Hello,", "Ms.", "Nguyen."]);
  expect(service.requests).toHaveLength(2);
});

test("on a virtual clock, the embedded voice finishes a sentence that the service dropped", async () => {
  const clock = new VirtualClock();
  const { voice, lexicon, causes, speech } = await hostedAgent(clock, { dropsAtWord: 2 });
  const { samples, written } = await clock.run(say(voice, "Please ask for Nguyen.", { withinMs: () => 1000 }));
  expect([...new Set(samples)].map((value) => lexicon.at(value)?.word)).toEqual([undefined, undefined, "for", "Win."]);
  expect(written).toEqual(["Please", "ask", "for", "Nguyen."]);
  expect(causes).toEqual([expect.stringContaining("Cartesia failed: it closed the connection (1011)")]);
  expect(speech.voice).toHaveBeenCalledWith(clock, "john");
});

test("the doctor tries a hosted voice without its fallback", async () => {
  const { url } = await standIn("elevenlabs");
  const agents = [folderOf(hosted("elevenlabs", `url: "${url}", keyEnv: VOICE_KEY`))];
  const findings = [];
  const options = { agents, speech: {}, dataDir: folderWith(), env: { VOICE_KEY: "stale" } };
  for await (const finding of doctor(options)) findings.push(finding);
  expect(findings).toContainEqual({
    check: "Hosted voice of Ada",
    status: "problem",
    detail: expect.stringContaining("401"),
  });
});
