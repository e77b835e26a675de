/** Tells a server that an agent has work. A ring may be lost, since servers also look for themselves. */
export interface Bell {
  ring(agent: string, afterMs: number): void;
  listen(agent: string, onRing: () => void): void;
  /** Whether every ring, from any process and for any time, should be arriving at present. */
  readonly isShared: boolean;
  close(): Promise<void>;
}

/** For one process, and for work that is due now. */
export function localBell(): Bell {
  const listeners = new Map<string, () => void>();
  return {
    ring: (agent, afterMs) => void (afterMs <= 0 && listeners.get(agent)?.()),
    listen: (agent, onRing) => void listeners.set(agent, onRing),
    isShared: false,
    close: async () => listeners.clear(),
  };
}
