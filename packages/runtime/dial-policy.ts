import { type Agent, type DialRules, dialRules } from "#agent";
import { type DialPolicy, nextCallTime } from "#dialer";
import { DAY_MS } from "#language";

/** An agent's settings as the dialer needs them. */
export function dialPolicyOf(agent: Agent): DialPolicy {
  let latest: { from: string | undefined; rules: DialRules } | undefined;
  return {
    agent: agent.name,
    from: agent.numbers[0],
    onBehalfOf: agent.dial.onBehalfOf ?? agent.name,
    check(written: string, from?: string) {
      if (!latest || latest.from !== from) latest = { from, rules: dialRules(agent, from) };
      return latest.rules.check(written);
    },
    opensAt(callee, now) {
      // An errand is for now, and many companies answer all night. One that names a time zone asks for hours.
      if (!callee.inCampaign && !callee.timezone) return now;
      // Zones that share no hour now may share one once their clocks change.
      return nextCallTime(callee, now, agent.dial.hours) ?? new Date(now.getTime() + DAY_MS);
    },
  };
}
