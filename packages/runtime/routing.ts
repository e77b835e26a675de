import { type Agent, FileError } from "#agent";

/** Finds the agent for a dialled number. One agent may list no numbers, and then answers all the rest. */
export function routerOf(agents: readonly Agent[]): (to: string) => Agent | undefined {
  const ANY = "";
  const owners = new Map<string, Agent>();
  for (const agent of agents) {
    for (const number of new Set(agent.numbers.length > 0 ? agent.numbers : [ANY])) {
      const owner = owners.get(number);
      const clash = number === ANY ? 'lists no "numbers" either. Give one of them its own' : `answers ${number} too`;
      if (owner) throw new FileError([`${agent.locate(["numbers"])}: the agent in ${owner.folder} ${clash}.`]);
      owners.set(number, agent);
    }
    // Tasks and other servers know an agent by its name.
    const namesake = agents.find(({ name }) => name === agent.name);
    if (namesake && namesake !== agent)
      throw new FileError([`${agent.locate(["name"])}: the agent in ${namesake.folder} has this name too.`]);
  }
  return (to) => owners.get(to) ?? owners.get(ANY);
}
