import { windowsIn } from "#core";

/** How much is recognised before a turn is known to be over. Lengths are in windows. */
export interface Effort {
  /** It takes a glance the moment that the voice stops, before that is known to be a pause. */
  glances: boolean;
  /** The speech before the first partial, which decides an interruption, and between later ones. */
  partials: { first: number; every: number };
  /** A shorter pause is not recognised. */
  leastPause: number;
}

export const STEADY: Effort = {
  glances: false,
  partials: { first: windowsIn(450), every: windowsIn(1000) },
  leastPause: 0,
};
const SPARING: Effort = { ...STEADY, partials: { first: windowsIn(3000), every: windowsIn(3000) } };
/** No turn ends sooner, and a quarter of pauses are shorter. Once jobs queue, that saves more time than it costs. */
const PRESSED: Effort = { ...SPARING, leastPause: windowsIn(224) };

const EFFORTS = [
  { callsPerCore: 2, effort: { ...STEADY, glances: true } },
  { callsPerCore: 4, effort: STEADY },
  { callsPerCore: 12, effort: SPARING },
];

/** The calls that share a machine's recogniser. While they are few, spare processor time buys speed. */
export class Crowd extends Set<object> {
  constructor(private readonly cores: number) {
    super();
  }

  get effort(): Effort {
    return EFFORTS.find(({ callsPerCore }) => this.size <= callsPerCore * this.cores)?.effort ?? PRESSED;
  }
}
