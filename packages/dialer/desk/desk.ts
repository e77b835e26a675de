import type { Ledger } from "../ledger/ledger.ts";
import { livePeers } from "../ledger/roster.ts";
import type { Desk } from "../ports.ts";
import { campaignsOf } from "./campaigns.ts";
import { doNotCallOf } from "./do-not-call.ts";
import { outboxOf } from "./outbox.ts";
import { tasksOf } from "./tasks.ts";

export function deskOf(ledger: Ledger): Desk {
  return {
    tasks: tasksOf(ledger),
    campaigns: campaignsOf(ledger),
    doNotCall: doNotCallOf(ledger),
    outbox: outboxOf(ledger),
    isServed: async (agent) => (await livePeers(ledger.db, ledger.nowMs())).some(({ dials }) => dials.includes(agent)),
  };
}
