import { type Agent, modelSchema } from "#agent";
import {
  type ChatRequest,
  causeOf,
  LINE_RATE_HZ,
  NO_CONTEXT,
  type Recognizer,
  realClock,
  type Synthesizer,
  VOICE_WINDOW,
} from "#core";
import { comparableWords, fill, isEnglish, valueAt } from "#language";
import { checkServing } from "./doctor-serving.ts";
import type { Environment } from "./environment.ts";
import { type Finding, finding, type Outcome } from "./finding.ts";
import { transcribe } from "./hear.ts";
import { Knowledge } from "./knowledge/knowledge.ts";
import { endpointsOf, type NamedEndpoint } from "./language-model.ts";
import { loadAgent } from "./load-agent.ts";
import { hostedRecognizerOf } from "./perception.ts";
import { say } from "./say.ts";
import type { Speech } from "./speech.ts";
import { toolkitOf } from "./toolkit.ts";
import { embeddedVoiceName, hostedVoiceOf } from "./voices.ts";

const SENTENCE = "The line is working well.";

type Ear = (samples: Float32Array) => Promise<string>;

async function checkSpeech(voice: Synthesizer, ear: Ear, sentence = SENTENCE): Promise<Outcome> {
  const heard = await ear((await say(voice, sentence)).samples);
  const words = comparableWords(sentence);
  const found = words.filter((word) => comparableWords(heard).join("").includes(word));
  return {
    status: 2 * found.length >= words.length ? "ok" : "problem",
    detail: `Said "${sentence}" and heard "${heard}"`,
  };
}

/** Gives a recogniser a whole clip as one phrase. */
function earOf(recognizer: Recognizer, vocabulary: readonly string[]): Ear {
  return (samples) =>
    new Promise((resolve, reject) => {
      const recognition = recognizer.open(
        ({ text, settled }) => {
          if (!settled) return;
          recognition.close();
          resolve(text);
        },
        (cause) => reject(new Error(cause)),
      );
      recognition.steer({ ...NO_CONTEXT, vocabulary });
      for (let at = 0; at < samples.length + LINE_RATE_HZ / 2; at += VOICE_WINDOW) {
        const window = new Float32Array(VOICE_WINDOW);
        window.set(samples.subarray(at, at + VOICE_WINDOW));
        recognition.hear(window, at < samples.length ? "speech" : "silence");
      }
      recognition.settle();
    });
}

/** Tries each hosted service, with no fallback, against an embedded model. In another language they try each other. */
function* checkHostedSpeech(agent: Agent, speech: Speech, env: Environment): Iterable<Promise<Finding>> {
  const clock = realClock();
  const check = (what: string, hosted: { voice?: true; ear?: true }, sentence?: string) =>
    finding(`Hosted ${what} of ${agent.name}`, async () => {
      const voice = hosted.voice && (await hostedVoiceOf(agent, env, clock));
      const recognizer = hosted.ear && (await hostedRecognizerOf(agent, env, clock));
      const ear: Ear = recognizer ? earOf(recognizer, agent.vocabulary) : (samples) => transcribe(speech, samples);
      return checkSpeech(voice ?? (await speech.voice(clock, embeddedVoiceName(agent))), ear, sentence);
    });
  if (!isEnglish(agent.language)) {
    yield check("voice and recogniser", { voice: true, ear: true }, fill(agent.greeting, agent.vars));
    return;
  }
  if (typeof agent.voice === "object") yield check("voice", { voice: true });
  if (agent.recognizer) yield check("recogniser", { ear: true });
}

const PROBE: ChatRequest = {
  messages: [
    { role: "system", text: "You answer the phone at a shop. Use your tools." },
    { role: "user", text: "Please look up order 4217." },
  ],
  tools: [
    {
      name: "look_up_order",
      description: "Finds an order by its number.",
      parameters: { type: "object", properties: { number: { type: "string" } }, required: ["number"] },
    },
  ],
};

async function checkEndpoint({ model, label: where }: NamedEndpoint): Promise<string> {
  const startMs = performance.now();
  let firstTokenMs: number | undefined;
  let text = "";
  try {
    for await (const delta of model.stream(PROBE, AbortSignal.timeout(60_000))) {
      firstTokenMs ??= Math.round(performance.now() - startMs);
      if (delta.type === "text") text += delta.text;
      if (delta.type !== "tool_call") continue;
      if (delta.name === "look_up_order" && String(valueAt(delta.args, "number")).includes("4217")) {
        return `${where} streamed a tool call. First token in ${firstTokenMs} ms.`;
      }
      text += `${delta.name}(${JSON.stringify(delta.args)})`;
    }
  } catch (error) {
    throw new Error(`${where}: ${causeOf(error)}`);
  }
  const answer = JSON.stringify(text.slice(0, 80));
  throw new Error(
    `${where} streams, but answered ${answer} where a tool call was due. Use a model and a server that support tools.`,
  );
}

async function checkModels(agent: Pick<Agent, "model" | "language" | "locate">, env: Environment): Promise<Outcome> {
  const details: string[] = [];
  for (const endpoint of await endpointsOf(agent, { env, clock: realClock() }))
    details.push(await checkEndpoint(endpoint));
  if (details.length > 0) return { status: "ok", detail: details.join(" ") };
  return { status: "note", detail: "None is set, so only procedures and documents answer. SEALINE_MODEL names one." };
}

export interface DoctorOptions {
  agents: readonly string[];
  speech: Speech;
  dataDir: string;
  env: Environment;
}

/** Tries each part of the set-up for real, one after another. */
export async function* doctor({ agents: folders, speech, dataDir, env }: DoctorOptions): AsyncIterable<Finding> {
  const agents: Agent[] = [];
  for (const folder of folders) {
    yield finding(`Agent ${folder}`, async () => {
      const agent = await loadAgent(folder);
      agents.push(agent);
      const toolkit = await toolkitOf(agent, env);
      await toolkit.close();
      await Knowledge.open(agent, { speech, clock: realClock() });
      return {
        status: "ok",
        detail: `${agent.name}. Procedures: ${agent.procedures.length}. Tools, with the built-in ones: ${toolkit.byName.size}.`,
      };
    });
  }
  const embeddedName = embeddedVoiceName(agents[0] ?? {});
  yield finding("Speech", async () =>
    checkSpeech(await speech.voice(realClock(), embeddedName), (samples) => transcribe(speech, samples)),
  );
  for (const agent of agents) yield* checkHostedSpeech(agent, speech, env);
  for (const agent of agents) yield finding(`Language model of ${agent.name}`, () => checkModels(agent, env));
  if (folders.length === 0) {
    yield finding("Language model", () =>
      checkModels({ model: modelSchema.parse({}), language: "en", locate: () => "" }, env),
    );
  }
  yield* checkServing(agents, dataDir, env);
}
