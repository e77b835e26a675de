import { Store } from "#store";
import { type Environment, storageSettingsOf } from "./environment.ts";

/** The database that DATABASE_URL names, or else the one in the data folder. */
export function openStore(dataDir: string, env: Environment, { create = true } = {}): Promise<Store> {
  return Store.open(dataDir, { create, databaseUrl: storageSettingsOf(env).databaseUrl });
}
