export type CarrierStatus =
  "queued" | "ringing" | "in_progress" | "completed" | "busy" | "no_answer" | "failed" | "canceled";

/** One try at ringing a number. The carrier gives `attemptId` back with every report and with the answered call. */
export interface Placement {
  attemptId: string;
  from: string;
  to: string;
  ringMs: number;
  /** The carrier itself ends the call after this long. */
  limitMs: number;
}

/** What the carrier says of a call. Reports come late, twice and out of order. */
export interface CarrierCall {
  carrierId: string;
  status: CarrierStatus;
  durationMs?: number;
}

/** The carrier said no, so the phone has not rung. After any other error it may have. */
export class CarrierRefusal extends Error {
  constructor(
    message: string,
    /** `rate` passes with time, `number` concerns this number, and `account` concerns every call. */
    readonly about: "rate" | "number" | "account",
  ) {
    super(message);
  }
}

/** Places calls, and answers questions about them. */
export interface Carrier {
  /** Never tries twice, because carriers have no idempotency key. */
  place(placement: Placement): Promise<CarrierCall>;
  /** The calls between two numbers that were placed from `since` on, the latest first. */
  find(query: { from: string; to: string; since: Date }): Promise<CarrierCall[]>;
  fetch(carrierId: string): Promise<CarrierCall>;
  /** Ends a call, whether it is ringing or answered. */
  end(carrierId: string): Promise<void>;
}

/** Where a call can be put through to. Whoever makes one has checked that it may be dialled. */
export type Destination = { number: string; extension?: string } | { sip: string };

export interface Transfer {
  to: Destination;
  /** Makes it a warm transfer: the recipient alone hears this first, and must accept the call with a key. */
  briefing?: string;
  ringMs: number;
}
