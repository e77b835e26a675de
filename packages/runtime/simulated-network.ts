import { dirname, join } from "node:path";
import { type Agent, allFiles, dialRules, entriesOf, FileError, readYaml } from "#agent";
import { type Clock, causeOf, realClock } from "#core";
import {
  audioPath,
  type Callee,
  type Company,
  calleeOf,
  companySchema,
  recipient,
  SimulatedCarrier,
  Studio,
} from "#simulator";
import type { Environment } from "./environment.ts";
import { say } from "./say.ts";
import type { Speech } from "./speech.ts";

const CALLER_ID = "+14155550100";

export interface CompanyFile extends Company {
  file: string;
}

export interface SimulatedNetwork {
  /** Points a server at this network. */
  env: Environment;
  /** The companies' numbers. */
  numbers: string[];
  /** A caller ID for an agent that has none. */
  from: string;
  connect(serverUrl: string): void;
  close(): Promise<void>;
}

async function readCompany(file: string, agent: Agent): Promise<CompanyFile> {
  const { value, locate } = await readYaml(file, companySchema);
  const number = dialRules(agent, agent.numbers[0] ?? CALLER_ID).check(value.number);
  const problems = "problem" in number ? [`${locate(["number"])}: ${number.problem}`] : [];
  for (const [name, { music, intro, menu, hold, voicemail, screener, person = [] }] of Object.entries(value.scenes)) {
    const sounds = [
      { audio: music },
      intro,
      menu,
      hold,
      voicemail,
      screener,
      ...person.map((line) => line.say ?? line.ask),
    ].flat();
    try {
      for (const sound of sounds) if (sound?.audio) audioPath(sound.audio, dirname(file));
    } catch (error) {
      problems.push(`${locate(["scenes", name])}: ${causeOf(error)}`);
    }
  }
  if ("problem" in number || problems.length > 0) throw new FileError(problems);
  return { ...value, number: number.number, file };
}

/** The companies in an agent's `companies` folder. */
export async function loadCompanies(agent: Agent): Promise<CompanyFile[]> {
  const files = (await entriesOf(join(agent.folder, "companies"))).filter((file) => /\.ya?ml$/i.test(file));
  const companies = await allFiles(files.map((file) => readCompany(file, agent)));
  const twin = companies.find(({ number }, index) => companies.findIndex((other) => other.number === number) < index);
  if (twin) throw new FileError([`${twin.file}: another company has the number ${twin.number}.`]);
  return companies;
}

export function studioOf(speech: Speech, clock: Clock, folder: string): Studio {
  return new Studio(async (text, voice) => (await say(await speech.voice(clock, voice), text)).samples, folder);
}

/** Its file is read again for each call, so that it can be changed between two. */
export async function companyAt(
  { file }: CompanyFile,
  { speech, clock, onHeard }: { speech: Speech; clock: Clock; onHeard?(turns: readonly string[]): void },
): Promise<Callee> {
  const studio = studioOf(speech, clock, dirname(file));
  const read = async () => (await clock.job(readYaml(file, companySchema))).value;
  return calleeOf(read, { clock, studio, perception: await speech.perception(clock), onHeard });
}

/** A carrier with the agent's companies on it. At any other number, somebody takes a transfer. */
export async function simulatedNetwork(
  agent: Agent,
  { speech, clock = realClock() }: { speech: Speech; clock?: Clock },
): Promise<SimulatedNetwork> {
  const companies = await loadCompanies(agent);
  if (companies.length === 0)
    throw new FileError([
      `${join(agent.folder, "companies")}: there is no company to call. Add a .yaml file, as in docs/simulator.md.`,
    ]);
  const callees = await Promise.all(companies.map((company) => companyAt(company, { speech, clock })));
  const numbers = companies.map(({ number }) => number);
  const carrier = await SimulatedCarrier.start(clock, {
    whoIsAt: (to) => callees[numbers.indexOf(to)] ?? recipient(clock),
  });
  const { accountSid, authToken, apiUrl, publicUrl } = carrier.settings;
  return {
    env: {
      TWILIO_ACCOUNT_SID: accountSid,
      TWILIO_AUTH_TOKEN: authToken,
      TWILIO_API_URL: apiUrl,
      SEALINE_PUBLIC_URL: publicUrl,
    },
    numbers,
    from: CALLER_ID,
    connect(serverUrl) {
      carrier.servers = [serverUrl];
    },
    close: () => carrier.close(),
  };
}
