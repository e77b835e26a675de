import { join } from "node:path";
import { type Agent, dialRules } from "#agent";
import { type Clock, realClock, VirtualClock } from "#core";
import { type Desk, DeskError } from "#dialer";
import type { Store } from "#store";
import { checkCanCall } from "../assignment.ts";
import { type OpenDesk, openDesk } from "../desk.ts";
import { type Environment, modelsDirOf, twilioSettingsOf } from "../environment.ts";
import type { Learning } from "../learning/learning.ts";
import type { ServeOptions, Service } from "../serve.ts";

export interface PhoneOptions
  extends Pick<ServeOptions, "port" | "host" | "dataDir" | "env" | "logger" | "onProgress" | "speech"> {
  /** Calls reach the agent's simulated companies, and can reach nothing else. */
  simulate?: boolean;
  /** Without it, a simulation runs as fast as the models allow, and only while a task is followed. */
  realTime?: boolean;
}

/** All that could lead a simulation to a real carrier, or to a server or receiver that takes it for real. */
const REAL_WORLD =
  /^(?:TWILIO_|TELNYX_|AUDIOSOCKET_|DATABASE_URL|REDIS_URL|SEALINE_(?:PUBLIC_URL|SERVER_URL|WEBHOOK_))/;

/** Where simulated calls are kept, with their cards. Nothing that a real call uses is there. */
export function simulatedPlace({ dataDir, env }: { dataDir: string; env: Environment }) {
  return {
    dataDir: join(dataDir, "simulated"),
    learnedDir: join(dataDir, "simulated", "learned"),
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !REAL_WORLD.test(name))),
  };
}

/** A way for one agent to place calls: through a server on the same database, or else through one of its own. */
export class Phone {
  /** The number to call from, for a simulated agent that has none. */
  from: string | undefined;
  /** The ids of what its own server dials. Their calls end when it is closed. */
  readonly own = new Set<string>();
  #service: Service | undefined;
  #starting: Promise<void> | undefined;
  readonly #closers: (() => Promise<void>)[] = [];

  private constructor(
    readonly agent: Agent,
    readonly clock: Clock,
    private readonly opened: OpenDesk,
    private readonly options: PhoneOptions & { dataDir: string; env: Environment },
  ) {}

  /** Opens only the database. Models load when the first call needs them. */
  static async open(agent: Agent, options: PhoneOptions = {}): Promise<Phone> {
    const { simulate, realTime, dataDir = ".sealine", env = process.env } = options;
    const place = simulate ? { ...simulatedPlace({ dataDir, env }), host: "127.0.0.1", port: 0 } : { dataDir, env };
    const clock = simulate && !realTime ? new VirtualClock() : realClock();
    const onProblem = (message: string) => options.logger?.warn(message);
    return new Phone(
      agent,
      clock,
      await openDesk({ ...place, agents: [agent], clock, speech: options.speech, onProblem }),
      { ...options, ...place },
    );
  }

  get desk(): Desk {
    return (this.#service ?? this.opened).desk;
  }

  get store(): Store {
    return (this.#service ?? this.opened).store;
  }

  get learning(): Learning {
    return (this.#service ?? this.opened).learning;
  }

  /** Refuses what it can before any model has loaded. The dialer has the last word. */
  async check(to: string, from?: string): Promise<void> {
    const { agent, options } = this;
    const verdict = dialRules(agent, from).check(to);
    if ("problem" in verdict) {
      // A simulation may yet supply the caller id that the verdict depends on.
      if (options.simulate && !from && agent.numbers.length === 0 && !agent.dial.countries) return;
      throw new DeskError("invalid", verdict.problem);
    }
    const companies = options.simulate ? await (await import("../simulated-network.ts")).loadCompanies(agent) : [];
    const numbers = companies.map(({ number }) => number);
    if (numbers.length > 0 && !numbers.includes(verdict.number))
      throw new DeskError("invalid", `No simulated company has ${verdict.number}. Call one of: ${numbers.join(", ")}.`);
  }

  /** Makes sure that a server is there, and has it dial the task or campaign that `make` gives. */
  async dial<Work extends { id: string }>(make: (desk: Desk) => Promise<Work>): Promise<Work> {
    checkCanCall(this.agent);
    if (this.#starting || this.options.simulate || !(await this.desk.isServed(this.agent.name))) {
      this.#starting ??= this.#start().catch((error: unknown) => {
        this.#starting = undefined;
        throw error;
      });
      await this.#starting;
    }
    const work = await make(this.desk);
    this.#service?.dial(work.id);
    if (this.#service) this.own.add(work.id);
    return work;
  }

  /** Lets simulated time pass until the work is done. */
  during<Result>(work: Promise<Result>): Promise<Result> {
    return this.clock instanceof VirtualClock ? this.clock.run(work) : work;
  }

  async close(): Promise<void> {
    await this.#starting?.catch(() => {});
    for (const close of this.#closers.splice(0).reverse()) await this.during(close());
    await this.opened.close();
  }

  async #start(): Promise<void> {
    const { agent, clock, options } = this;
    const common = { ...options, agents: [agent], clock, temporary: true };
    // Only a phone that has to dial for itself loads a server.
    const [{ serve }, { EmbeddedSpeech }] = await Promise.all([import("../serve.ts"), import("../speech.ts")]);
    let service: Service;
    if (options.simulate) {
      const { simulatedNetwork } = await import("../simulated-network.ts");
      const speech =
        options.speech ?? new EmbeddedSpeech({ modelsDir: modelsDirOf(options.env), onProgress: options.onProgress });
      if (!options.speech) this.#closers.push(() => speech.close());
      const network = await simulatedNetwork(agent, { speech, clock });
      this.#closers.push(() => network.close());
      this.from = agent.numbers[0] ?? network.from;
      service = await serve({ ...common, speech, env: { ...options.env, ...network.env } });
      network.connect(service.url);
    } else {
      const [{ twilioCarrier }, { webhookSender }] = await Promise.all([
        import("#telephony"),
        import("../webhooks.ts"),
      ]);
      // It names a missing setting now, and not after the models have loaded.
      twilioCarrier(twilioSettingsOf(options.env));
      service = await serve({ ...common, send: webhookSender(options.env) });
    }
    this.#closers.push(() => service.close());
    this.#service = service;
  }
}
