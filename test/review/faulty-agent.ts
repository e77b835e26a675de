import { markdown } from "../support/folders.ts";

const skill = (name, example, steps) => ({
  [`skills/${name}/SKILL.md`]: markdown(
    `name: ${name}\ndescription: A skill.\nexamples: ["${example}"]\nsteps:\n${steps}`,
  ),
});

/** It has a slow tool, one that throws, one that refuses every day, a choice with too few words, and no gift cards. */
export const FAULTY_AGENT = {
  "agent.md": markdown("name: Bakery\ngreeting: Hello?\ntimezone: UTC"),
  "tools.js": `import { z } from "zod";
const account = { total: 12 };
export default {
  stock: { description: "Counts.", readOnly: true, run: () => new Promise((done) => setTimeout(done, 3300)) },
  points: { description: "Reads.", readOnly: true, run: () => account.card.total },
  slots: {
    description: "Checks a day.",
    readOnly: true,
    parameters: z.object({ day: z.string() }),
    run: ({ day }, call) => ({ status: day > call.today ? 'none' : 'open' }),
  },
};`,
  ...skill("hours", "When do you close?", "  - say: We close at five."),
  ...skill("bread", "Is there any bread left?", "  - run: stock\n  - say: Plenty."),
  ...skill("points", "Check my points", "  - run: points\n  - say: Twelve."),
  ...skill(
    "cake",
    "I'd like a cake",
    "  - { ask: Which size?, slot: size, type: choice, options: [small, large] }\n  - say: Done.",
  ),
  ...skill(
    "pickup",
    "Book a pickup",
    `  - { ask: Which day?, slot: day, type: date }
  - { run: slots, with: { day: "{{day}}" }, on: { none: { say: Full., askAgain: day } } }
  - say: Done.`,
  ),
};
