import { type Clock, type Perception, sleep } from "#core";
import { spokenDigits } from "#language";
import type { Callee } from "../carrier.ts";
import type { FarEnd } from "../far-end.ts";
import { includesPhrase } from "../phrases.ts";
import { Ear } from "./ear.ts";
import type { Company, PersonLine, Scene, Sound } from "./schema.ts";
import type { Studio } from "./studio.ts";

const RING_MS = 2000;
const PICK_UP_MS = 600;
const LOOK_MS = 100;
const TRIES = 3;
/** How long it waits: for any answer, for the rest of one that is not yet what it needs, and after one that is. */
const WAIT_MS = { menu: 7000, person: 15_000, rest: 4000, done: 600, voicemail: 20_000, betweenKeys: 1500 };
const MISSED = { say: "Sorry, I didn't get that." };
const GIVING_UP = { menu: { say: "Goodbye." }, person: { say: "I'm sorry, I can't go on without that. Goodbye." } };

export interface CompanyParts {
  clock: Clock;
  studio: Studio;
  perception: Perception;
  /** Gets all that the company heard, once a call is over. */
  onHeard?(turns: readonly string[]): void;
}

const isDigits = (phrase: string) => /^\d+$/.test(phrase);
const holds = (words: string, phrase: string) =>
  includesPhrase(words, phrase) || (isDigits(phrase) && spokenDigits(words).includes(phrase));
const branchOf = (branches: Record<string, string>, words: string) =>
  Object.entries(branches).find(([phrase]) => holds(words, phrase))?.[1];

/** One call to a company. Each scene gives the name of the next, or nothing to hang up. */
class Visit {
  readonly #ear: Ear;
  #voice: string;

  constructor(
    private readonly company: Company,
    private readonly farEnd: FarEnd,
    private readonly parts: CompanyParts,
  ) {
    this.#ear = new Ear(farEnd, parts.perception, parts.clock);
    this.#voice = company.voice;
  }

  async run(): Promise<void> {
    const { company, farEnd, parts } = this;
    try {
      for (let name = Object.keys(company.scenes)[0]; name && !farEnd.ending; ) {
        const scene: Scene | undefined = company.scenes[name];
        await sleep(parts.clock, PICK_UP_MS);
        this.#voice = scene?.voice ?? company.voice;
        name = scene && (await this.#stage(scene));
        this.#ear.close();
      }
    } finally {
      parts.onHeard?.(this.#ear.turns);
      farEnd.hangUp();
    }
  }

  async #stage(scene: Scene): Promise<string | undefined> {
    const { menu, hold, person, voicemail, screener, next } = scene;
    if (menu) return this.#menu(menu, scene);
    if (person) return this.#person(person, next);
    if (hold) await this.#hold(hold, scene);
    await this.#play(voicemail ?? screener ?? []);
    if (voicemail || screener) this.#ear.listen();
    if (voicemail) await this.#until(() => this.#ear.quietMs > WAIT_MS.voicemail);
    if (screener) await this.#answer(() => true);
    return screener && !this.#ear.words ? undefined : next;
  }

  async #play(sounds: readonly Sound[]): Promise<void> {
    const { clock, studio } = this.parts;
    if (!this.farEnd.ending) await this.farEnd.speak(await clock.job(studio.render(sounds, this.#voice)));
  }

  async #until(isTime: () => boolean): Promise<void> {
    while (!this.farEnd.ending && !isTime()) await sleep(this.parts.clock, LOOK_MS);
  }

  #answer(isEnough: (words: string) => boolean): Promise<void> {
    const ear = this.#ear;
    return this.#until(() => ear.quietMs > WAIT_MS[ear.words ? (isEnough(ear.words) ? "done" : "rest") : "person"]);
  }

  async #menu(prompt: readonly Sound[], scene: Scene): Promise<string | undefined> {
    const { intro, interruptible, keys, words, next } = scene;
    const { farEnd, parts } = this;
    const ear = this.#ear;
    const listens = Object.keys(words).length > 0;
    let keyed = "";
    let activeMs = 0;
    const onKey = (key: string) => {
      keyed += key;
      activeMs = parts.clock.nowMs();
      farEnd.hush();
    };
    const chosen = () =>
      (Object.hasOwn(keys, keyed) ? keys[keyed] : undefined) ?? (listens ? branchOf(words, ear.words) : undefined);
    const attend = () => {
      farEnd.on("key", onKey);
      if (listens) ear.listen({ kind: "choice", options: Object.keys(words).map((value) => ({ value, phrases: [] })) });
    };
    await this.#play(intro);
    ear.onSpeech = interruptible ? () => farEnd.hush() : undefined;
    for (let tries = 0; tries < TRIES && (tries === 0 || !chosen()); tries++) {
      keyed = "";
      if (interruptible) attend();
      await this.#play(tries > 0 ? [MISSED, ...prompt] : prompt);
      if (!interruptible) attend();
      activeMs = parts.clock.nowMs();
      const idleMs = () => Math.min(parts.clock.nowMs() - activeMs, listens ? ear.quietMs : Infinity);
      await this.#until(() => chosen() !== undefined || idleMs() > (keyed ? WAIT_MS.betweenKeys : WAIT_MS.menu));
      farEnd.off("key", onKey);
    }
    if (!chosen() && !next) await this.#play([GIVING_UP.menu]);
    return chosen() ?? next;
  }

  async #hold(announcements: readonly Sound[], { forMs, everyMs, music }: Scene): Promise<void> {
    const { clock } = this.parts;
    const untilMs = clock.nowMs() + forMs;
    for (let round = 0; !this.farEnd.ending && clock.nowMs() < untilMs; round++) {
      const at = round % Math.max(1, announcements.length);
      await this.#play(announcements.slice(at, at + 1));
      const musicMs = Math.min(everyMs, untilMs - clock.nowMs());
      if (musicMs > 0) await this.#play([{ musicMs, audio: music }]);
    }
  }

  async #person(lines: readonly PersonLine[], next: string | undefined): Promise<string | undefined> {
    const ear = this.#ear;
    for (const { say = [], ask, needs, words } of lines) {
      await this.#play(say);
      if (!ask) continue;
      const isEnough = (heard: string) => needs.every((phrase) => holds(heard, phrase));
      const isAnswered = () => branchOf(words, ear.words) !== undefined || (ear.words !== "" && isEnough(ear.words));
      for (let tries = 0; tries < TRIES && (tries === 0 || !isAnswered()); tries++) {
        await this.#play(tries > 0 ? [MISSED, ...ask] : ask);
        ear.listen(needs.some(isDigits) ? { kind: "digits" } : undefined);
        await this.#answer(isAnswered);
      }
      if (!isAnswered()) await this.#play([GIVING_UP.person]);
      if (!isAnswered() || branchOf(words, ear.words)) return branchOf(words, ear.words);
    }
    return next;
  }
}

/** What the simulated carrier finds at a company's number. */
export function calleeOf(company: () => Promise<Company>, parts: CompanyParts): Callee {
  return { afterMs: RING_MS, answer: async (farEnd) => new Visit(await company(), farEnd, parts).run() };
}

/** Someone who takes a transfer, warm or cold, and soon hangs up. */
export function recipient(clock: Clock): Callee {
  return {
    afterMs: RING_MS,
    async answer(farEnd) {
      farEnd.on("say", () => clock.after(PICK_UP_MS, () => farEnd.press("1")));
      await sleep(clock, WAIT_MS.voicemail);
      farEnd.hangUp();
    },
  };
}
