import type { CarrierCall, Clock, IncomingCall, Switchboard } from "#core";

/** The other servers behind the same public address. */
export interface Peers {
  /** This process. It goes into URLs, and has at most 100 characters. */
  serverId: string;
  /** The address of a live, registered server. */
  locate(serverId: string): Promise<string | undefined>;
  /** The server that should take a new call, when this one should not. */
  divert(call: IncomingCall): Promise<string | undefined>;
  /** Told of each stream that passes through this server, which breaks if it stops before `ended`. */
  onRelay(ended: Promise<void>): void;
}

/** What every carrier needs from the server. */
export interface CarrierParts {
  switchboard: Switchboard;
  clock: Clock;
  /** Takes what the carrier says of a placed call. The carrier sends it again if this throws. */
  onReport?(attemptId: string, call: CarrierCall): Promise<void>;
  peers?: Peers;
}

export const APOLOGY = "Sorry, we cannot take your call right now. Please call again later.";
