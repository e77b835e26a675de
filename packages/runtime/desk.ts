import type { Agent } from "#agent";
import { type Clock, causeOf, realClock } from "#core";
import { type Desk, deskOf, Keys, type Ledger, ledgerOf, localBell, redisBell } from "#dialer";
import type { Store } from "#store";
import { dialPolicyOf } from "./dial-policy.ts";
import { type Environment, modelsDirOf, storageSettingsOf } from "./environment.ts";
import { Learning } from "./learning/learning.ts";
import { openStore } from "./open-store.ts";
import { Eraser } from "./records/eraser.ts";
import type { EmbeddedSpeech } from "./speech.ts";

export interface DeskOptions {
  agents: readonly Agent[];
  dataDir: string;
  env: Environment;
  /** False refuses a data folder that has no database yet. */
  create?: boolean;
  clock?: Clock;
  /** Where cards are written instead of the agents' own folders. */
  learnedDir?: string;
  /** Without it, the embedder is loaded if two wordings ever have to be compared. */
  speech?: EmbeddedSpeech;
  onProblem?(message: string): void;
}

export interface OpenDesk {
  desk: Desk;
  store: Store;
  ledger: Ledger;
  eraser: Eraser;
  learning: Learning;
  close(): Promise<void>;
}

/** Tasks and campaigns, with no port. A server on the same database places the calls. */
export async function openDesk(options: DeskOptions): Promise<OpenDesk> {
  const { agents, dataDir, env, create, clock = realClock(), learnedDir, onProblem } = options;
  const { redisUrl, secretKey } = storageSettingsOf(env);
  const store = await openStore(dataDir, env, { create });
  const onLost = (error: unknown) => onProblem?.(`Carrying on without Redis until it is back: ${causeOf(error)}`);
  const bell = redisUrl ? await redisBell(redisUrl, onLost) : localBell();
  let ownSpeech: Promise<EmbeddedSpeech> | undefined;
  const loadSpeech = async () => new (await import("./speech.ts")).EmbeddedSpeech({ modelsDir: modelsDirOf(env) });
  const embedder = async () => {
    if (options.speech) return options.speech.embedder(realClock());
    ownSpeech ??= loadSpeech();
    return (await ownSpeech).embedder(realClock());
  };
  const learning = new Learning({ agents, store, env, embedder, learnedDir, onProblem: onProblem ?? (() => {}) });
  const policies = agents.map(dialPolicyOf);
  const ledger = ledgerOf({ store, clock, bell, keys: new Keys(secretKey), policies, advisor: learning });
  const eraser = new Eraser(store, ledger, () => learning.tidy());
  const close = async () => {
    await learning.close();
    await Promise.all([(await ownSpeech)?.close(), bell.close()]).finally(() => store.close());
  };
  return { desk: deskOf(ledger), store, ledger, eraser, learning, close };
}
