import type { Agent } from "#agent";
import { type Clock, causeOf, realClock } from "#core";
import { type Desk, deskOf, Keys, type Ledger, ledgerOf, localBell, redisBell } from "#dialer";
import { Store } from "#store";
import { dialPolicyOf } from "./dial-policy.ts";
import { type Environment, storageSettingsOf } from "./environment.ts";
import { Eraser } from "./records/eraser.ts";

/** The database that DATABASE_URL names, or else the one in the data folder. */
export function openStore(dataDir: string, env: Environment, { create = true } = {}): Promise<Store> {
  return Store.open(dataDir, { create, databaseUrl: storageSettingsOf(env).databaseUrl });
}

export interface DeskOptions {
  agents: readonly Agent[];
  dataDir: string;
  env: Environment;
  /** False refuses a data folder that has no database yet. */
  create?: boolean;
  clock?: Clock;
  onProblem?(message: string): void;
}

export interface OpenDesk {
  desk: Desk;
  store: Store;
  ledger: Ledger;
  eraser: Eraser;
  close(): Promise<void>;
}

/** Tasks and campaigns, with no models and no port. A server on the same database places the calls. */
export async function openDesk(options: DeskOptions): Promise<OpenDesk> {
  const { agents, dataDir, env, create, clock = realClock(), onProblem } = options;
  const { redisUrl, secretKey } = storageSettingsOf(env);
  const store = await openStore(dataDir, env, { create });
  const onLost = (error: unknown) => onProblem?.(`Carrying on without Redis until it is back: ${causeOf(error)}`);
  const bell = redisUrl ? await redisBell(redisUrl, onLost) : localBell();
  const ledger = ledgerOf({ store, clock, bell, keys: new Keys(secretKey), policies: agents.map(dialPolicyOf) });
  const eraser = new Eraser(store, ledger, async () => {});
  return { desk: deskOf(ledger), store, ledger, eraser, close: () => bell.close().finally(() => store.close()) };
}
