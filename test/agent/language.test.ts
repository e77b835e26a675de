import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_PHRASES, VirtualClock } from "#core";
import { ClauseSplitter, expectationOf, passagesAsWritten, repliesOf, secretsIn } from "#language";
import { perceptionOf } from "#perception";
import { chat, doctor, loadAgent } from "#runtime";
import { framesOf, Playback, requestText } from "#simulator";
import { Host } from "../../packages/runtime/host.ts";
import { recognitionStandIn, spoken } from "../providers/recognition-stand-ins.ts";
import { KEY, standIn } from "../providers/speech-stand-ins.ts";
import { fakeDetector } from "../support/fake-speech.ts";
import { folderWith, markdown } from "../support/folders.ts";

const PHRASES = Object.fromEntries(Object.keys(DEFAULT_PHRASES).map((key, index) => [key, `Frase ${index}.`]));
const SPANISH = {
  language: "es-MX",
  greeting: "Hola, somos la clínica.",
  recognizer: { provider: "openai", model: "nova-3", url: "http://127.0.0.1:1", keyEnv: "KEY" },
  voice: { provider: "cartesia", id: "ada", model: "model-x", url: "http://127.0.0.1:1", keyEnv: "KEY" },
  replies: { yes: ["sí", "vale"], acknowledgements: "ajá" },
  phrases: PHRASES,
};

function folderOf(settings, files = {}) {
  const lines = Object.entries(settings).flatMap(([key, value]) => (value ? `${key}: ${JSON.stringify(value)}` : []));
  return folderWith({ "agent.md": markdown(["name: Ada", ...lines].join("\n")), ...files });
}

const toolsWith = (confirm) => ({
  "tools.js": `export default { book: { description: "Books.", confirm: ${JSON.stringify(confirm)},
    parameters: { type: "object", properties: { at: { type: "string" } } }, run: () => "ok" } };`,
});

test.each([
  [{ language: "Spanish" }, 'agent.md:3: unknown language "Spanish". Use a BCP 47 tag'],
  [{ language: "e s" }, 'agent.md:3: unknown language "e s"'],
  [{ recognizer: undefined }, 'agent.md:3: an agent in "es-MX" needs a hosted "recognizer"'],
  [{ recognizer: { provider: "deepgram" } }, 'agent.md:5: "model" is missing.'],
  [{ voice: "john" }, 'agent.md:6: an agent in "es-MX" needs a hosted "voice"'],
  [{ voice: { ...SPANISH.voice, fallback: "john" } }, "cannot fall back on an English voice"],
  [{ greeting: undefined }, 'needs a "greeting"'],
  [{ greeting: "Hoy es {{today | date}}." }, 'agent.md:4: an agent in "es-MX" cannot use "|"'],
  [{ replies: undefined }, "needs the words that mean yes"],
  [{ phrases: { ...PHRASES, unheard: undefined } }, /agent.md:8: .*\n {2}unheard: "Sorry, I didn't hear anything."$/],
  [{ phrases: { ...PHRASES, thinking: [] } }, "must not be empty"],
  [{ phrases: { ...PHRASES, unherd: "x" } }, 'Did you mean "unheard"?'],
  [{ mcp: { crm: { command: "x", confirm: "pay" } } }, "would read these tools back in English"],
  [{}, 'would read the tool "book" back in English', toolsWith(true)],
  [
    {},
    'SKILL.md:5: an agent in "es-MX" cannot follow "steps"',
    { "skills/a/SKILL.md": markdown("name: a\ndescription: b\nexamples: [c]\nsteps:\n  - say: d") },
  ],
])("%j is refused", async (change, problem, files) => {
  await expect(loadAgent(folderOf({ ...SPANISH, ...change }, files))).rejects.toThrow(problem);
});

test("the manual's example is complete", async () => {
  const [example] = /^name: Clínica[^`]+/m.exec(readFileSync("docs/recognisers.md", "utf8"));
  expect(await loadAgent(folderWith({ "agent.md": markdown(example) }))).toMatchObject({ language: "es" });
});

test.each(["¿Cuál es el código de seguridad?", "Quel est votre code de sécurité ?", "Wie lautet Ihre Geheimzahl?"])(
  "%s asks for a secret",
  (question) => {
    expect(expectationOf(question).secret).toBe(true);
    expect(secretsIn(`${question} 4821`, false)).toMatchObject([{ digits: "4821" }]);
  },
);

test("an English agent needs nothing, and may replace single phrases", async () => {
  const agent = await loadAgent(folderOf({ language: "EN_gb", phrases: { thinking: "Right." } }));
  expect(agent).toMatchObject({ language: "en-GB", phrases: { ...DEFAULT_PHRASES, thinking: ["Right."] } });
});

test("another language needs a model, and a typed chat needs no speech service", async () => {
  const agent = await loadAgent(folderOf(SPANISH));
  await expect(chat(agent, { speech: {}, env: {} })).rejects.toThrow(/agent.md:3: .* needs a language model/);
  const typed = await chat(agent, { speech: {}, env: {}, standIn: { async *stream() {} } });
  expect(typed.log).toContainEqual(expect.objectContaining({ type: "utterance", text: SPANISH.greeting }));
  await typed.hangUp();
});

test.each([
  ["Sí.", true, true],
  ["Mm, sí, de acuerdo", true, true],
  ["はい、お願いします。", true, true],
  ["हाँ", true, true],
  ["है", false, false],
  ["¿Sí?", false, true],
  ["Ajá", false, true],
  ["Fine.", false, false],
  ["Okay", false, true],
  ["Sí, pero el viernes", false, false],
  ["No de acuerdo", false, false],
  ["Así", false, false],
])("%s: consent %s, backchannel %s", (text, isYes, isBackchannel) => {
  const yes = ["sí".normalize("NFD"), "de acuerdo", "はい", "お願いします", "हाँ"];
  const replies = repliesOf({ yes, acknowledgements: ["ajá"], farewells: [] });
  expect([replies.isPlainYes(text), replies.isBackchannel(text)]).toEqual([isYes, isBackchannel]);
});

test("text in another language keeps its figures, loses its tags, and is split at its own full stops", () => {
  const words = passagesAsWritten("[EMO:happy] Son **12,50 €** & el Dr. Paz").flatMap((passage) => passage.words);
  expect(words.map(({ spoken }) => spoken).join(" ")).toBe("Son 12,50 € & el Dr. Paz");
  expect(new ClauseSplitter().push("こんにちは。ご用件は？はい")).toEqual(["こんにちは。", "ご用件は？"]);
});

async function spanishServices(options) {
  const [voice, ear] = [await standIn("cartesia", { wordDelayMs: 0 }), await recognitionStandIn("openai", options)];
  const settings = {
    ...SPANISH,
    voice: { ...SPANISH.voice, url: voice.url, firstAudioMs: 20_000, stallMs: 20_000 },
    recognizer: { ...SPANISH.recognizer, url: ear.url, stallMs: 20_000 },
  };
  return { voice, ear, folder: folderOf(settings, toolsWith("¿Reservo a las {{at}}?")) };
}

test("a call in Spanish is heard, confirmed and ended with no English, and no embedded model takes over", async () => {
  const { voice, ear, folder } = await spanishServices();
  const clock = new VirtualClock();
  const prompts = [];
  const model = {
    async *stream(request) {
      prompts.push(requestText(request));
      if (request.messages.at(-1).role === "tool") yield { type: "text", text: "[THINKING] Son 25 €." };
      else yield { type: "tool_call", name: "book", args: { at: "10:30" } };
    },
  };
  const speech = {
    perception: async (_clock, _limits, choose) =>
      perceptionOf({ detector: fakeDetector, recognizer: await choose({}) }),
  };
  const host = await Host.prepare(await loadAgent(folder), { speech, clock, env: { KEY }, standIn: model });
  const playback = new Playback((name) => queueMicrotask(() => call.marked(name)));
  const add = (item) => playback.add(item);
  const line = { send: add, mark: add, clear: () => playback.clear(), hangUp: async () => {} };
  const info = await host.admit({ carrierId: "", from: "", to: "", vars: {} });
  const call = host.answer(info, line, { append() {}, flush: async () => {} });
  onTestFinished(() => call.closed());
  const say = async (text) => {
    const frames = text ? framesOf(spoken(text)) : [];
    for (let index = 0; index < frames.length + 10 || !call.isWaiting; index++) {
      playback.play(160);
      call.audio(frames[index] ?? new Float32Array(160));
      await clock.advance(20);
    }
  };
  const runs = () => call.log.filter(({ type }) => type === "tool_start");

  for (const text of ["", "resérvalo", "sí pero no"]) await say(text);
  expect(runs()).toEqual([]);
  await say("sí vale");
  expect(runs()).toHaveLength(1);
  ear.isDown = true;
  ear.closeSockets();
  await say("resérvalo");

  const question = "¿Reservo a las 10:30?";
  const texts = [SPANISH.greeting, question, question, "Son 25 €.", PHRASES.stumble];
  expect(voice.requests).toEqual(texts.map((text) => ({ text, language: "es" })));
  expect(ear.settings[0].language).toBe("es");
  expect(prompts[0]).toContain("Speak only Mexican Spanish");
});

test.each([
  [["Hola", "somos", "la", "clínica"], "ok"],
  [[], "problem"],
])("the doctor has the recogniser listen to the voice: %j is %s", async (words, status) => {
  const { folder } = await spanishServices({ transcribe: () => words });
  const findings = [];
  for await (const finding of doctor({ agents: [folder], speech: {}, dataDir: folderWith(), env: { KEY } }))
    findings.push(finding);
  expect(findings).toContainEqual({
    check: "Hosted voice and recogniser of Ada",
    status,
    detail: `Said "${SPANISH.greeting}" and heard "${words.join(" ")}"`,
  });
});
