import { type Agent, dialRules, FileError } from "#agent";
import {
  type Assignment,
  type CallInfo,
  type CallRules,
  FALLBACK,
  type Line,
  limitsIn,
  OWNER,
  spokenName,
} from "#core";
import { isEnglish, notableTerms } from "#language";

/** Throws if the agent cannot place calls. */
export function checkCanCall({ language, locate }: Agent): void {
  if (isEnglish(language)) return;
  throw new FileError([
    `${locate(["language"])}: an agent in "${language}" cannot place calls, because opt-outs, menus and voicemail are understood only in English.`,
  ]);
}

/** The assignment as a call takes it. Whoever rings back may be anybody, and gets no fact and no word with the owner. */
export function settled({ errand, owner, ringBack }: Assignment): Assignment {
  const limits = limitsIn(errand.goal, errand.limits);
  if (!ringBack) return { errand: { ...errand, limits }, owner };
  return {
    errand: { ...errand, limits, facts: {}, secrets: {}, earlierCalls: [], learned: undefined, route: undefined },
    owner: { ask: async () => undefined, optOut: () => owner.optOut() },
    ringBack,
  };
}

/** What companies ask for, in words that a phone line blurs. */
const OFTEN_ASKED = ["card", "PIN", "passcode", "membership", "ZIP"];

/** The terms of an errand that the far end is likely to say. */
export function vocabularyOf({ errand }: CallInfo): string[] {
  if (!errand) return [];
  const { onBehalfOf, goal, facts, secrets } = errand;
  const names = [...Object.keys({ ...facts, ...secrets }).map(spokenName), ...OFTEN_ASKED];
  return [
    ...new Set([onBehalfOf, ...[goal, ...Object.values(facts)].flatMap((text) => notableTerms(`, ${text}`)), ...names]),
  ];
}

/** Where one call may be put through to. The agent's own destinations were checked when it was loaded. */
export function destinationsOf(agent: Agent, info: CallInfo, line: Line): CallRules["destinations"] {
  const { errand, from } = info;
  const destinations = new Map(line.transfer ? Object.entries(agent.transfers) : []);
  if (line.transfer && agent.fallback) destinations.set(FALLBACK, { to: { number: agent.fallback }, warm: false });
  const owner = errand?.ownerNumber && { number: errand.ownerNumber };
  // It is warm, so that the company is never connected to the owner's voicemail.
  if (line.transfer && owner && !dialRules(agent, from).refusalOf(owner))
    destinations.set(OWNER, { to: owner, warm: true });
  return destinations;
}
