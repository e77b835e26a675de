import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "#agent";
import type { CallEvent, Embedder } from "#core";
import { askedStep, type Cause, DEAD_AIR_MS, type Finding, type Group } from "#learning";
import { rankerOf } from "#search";

/** A group, with one call of it. */
export interface Case {
  agent: Agent;
  group: Group;
  finding: Finding;
  log: readonly CallEvent[];
  embedder(): Promise<Embedder>;
}

/** Only the title may hold a caller's words. The advice is Markdown. */
interface Advice {
  title: string;
  /** Absent if it is the tasks that must change. */
  file?: string;
  advice: string;
}

/** A request this close to a skill's examples may be meant for it, though it is too far to start it. */
const NEAR_SKILL = 0.35;
/** Recognition and the line take a little of every wait. */
const PAUSE_MARGIN_MS = 300;
const SOON = `${DEAD_AIR_MS / 1000} s`;

const settingsOf = ({ folder }: Agent) => join(folder, "agent.md");

function toolsOf(agent: Agent, name: string): string {
  const files = ["ts", "js", "mjs"].map((ending) => join(agent.folder, `tools.${ending}`));
  return (agent.tools.some((tool) => tool.name === name) && files.find(existsSync)) || settingsOf(agent);
}

function skillFileOf(agent: Agent, name: string | undefined): string | undefined {
  const skill = agent.skills.find((each) => each.name === name);
  return skill && join(skill.folder, "SKILL.md");
}

/** The procedure whose step made the tool request that led to a finding, if a model did not. */
function requestingSkill({ agent, group, finding, log }: Case): string | undefined {
  const request = log.slice(0, finding.index).findLast((event) => event.type === "tool_request");
  const runsIt = agent.procedures.find(({ steps }) =>
    steps.some((step) => "run" in step && step.run === group.subject),
  );
  return request?.intent === undefined ? undefined : skillFileOf(agent, runsIt?.name);
}

function notUnderstood({ agent, group, finding }: Case): Advice {
  const step = askedStep(finding, agent.procedures);
  const question = step ? ("ask" in step ? step.ask : step.confirm) : group.subject;
  const advice = () => {
    if (!step)
      return "Say in the instructions what form the answer takes, and add the words that were misheard to `vocabulary`.";
    if (!("ask" in step)) return "End the read-back with a question that takes a plain yes or no.";
    if (step.options)
      return `Add the callers' words to the \`options\` of the slot \`${step.slot}\`, as in \`{ value: ..., phrases: [...] }\`.`;
    return `The slot \`${step.slot}\` takes only a \`${step.type}\`${step.length ? ` of length ${step.length}` : ""}. If the answers below are fair ones, change its \`type\` or \`length\`. Otherwise have the question say what is wanted, or add words that were misheard to \`vocabulary\` in agent.md, and make the scenario's last line what a caller would then be heard to say.`;
  };
  const file = skillFileOf(agent, finding.step?.procedure) ?? settingsOf(agent);
  return { title: `Answers to "${question}" are not understood`, file, advice: advice() };
}

async function nearestSkill({ agent, group, embedder }: Case): Promise<string | undefined> {
  if (agent.procedures.length === 0) return undefined;
  const ranker = await rankerOf(await embedder(), agent.procedures, ({ examples }) => examples);
  const [best] = await ranker.rank([group.subject]);
  return best && best.score >= NEAR_SKILL ? best.item.name : undefined;
}

async function orNearest(found: Case): Promise<string> {
  const name = await nearestSkill(found);
  return name ? ` If the skill \`${name}\` is meant for this, add the words to its \`examples\` instead.` : "";
}

const ADVICE: Record<Cause, (found: Case) => Advice | Promise<Advice>> = {
  slow_tool: ({ agent, group: { subject } }) => ({
    title: `Callers wait for the tool ${subject}`,
    file: toolsOf(agent, subject),
    advice: `Make the tool answer within ${SOON}: cache what it reads, fetch it in \`onCallStart\`, or have it queue its work and return.`,
  }),
  slow_model: ({ agent }) => ({
    title: "Callers wait for the language model",
    file: settingsOf(agent),
    advice:
      "Choose a faster `model`, or give it a `fallback` and a lower `firstTokenMs`. If the time goes on thought, lower `slowTokens`. `sealine tune` shows which it is.",
  }),
  slow_voice: ({ agent }) => ({
    title: "Callers wait for the voice",
    file: settingsOf(agent),
    advice:
      "Choose a faster `voice`. If it is the embedded one, the server had more calls than its processors can speak for.",
  }),
  silent_model: ({ agent }) => ({
    title: "The model keeps silent after a question",
    file: settingsOf(agent),
    advice:
      "Say in the instructions that a question always gets an answer, and that `<wait/>` is only for a caller who has not finished.",
  }),
  early_reply: ({ agent, group }) => ({
    title: `The agent talks over callers who pause (expecting: ${group.subject})`,
    file: settingsOf(agent),
    advice: `Wait longer before a reply. \`turn: { minWaitMs: ${Math.ceil((group.longestMs + PAUSE_MARGIN_MS) / 100) * 100} }\` outlasts every pause that was seen, and delays every reply. A higher \`cutInCostMs\` waits only when in doubt, and \`sealine tune\` weighs the two.`,
  }),
  tool_loop: ({ agent, group: { subject } }) => ({
    title: `The model calls ${subject} again and again`,
    file: toolsOf(agent, subject),
    advice: "Have the tool's result say what it means and what to do next, above all when it is empty.",
  }),
  dead_end: ({ agent, group: { subject } }) => ({
    title: `The tool ${subject} turns down answer after answer`,
    file: toolsOf(agent, subject),
    advice:
      "Check that the tool is right to refuse these answers. If it is, have it return the nearest that it would take, and offer those in the skill.",
  }),
  menu_loop: ({ agent, group }) => ({
    title: `Errands go round in the menu "${group.subject}"`,
    file: settingsOf(agent),
    advice:
      "No option fits the goal's words. Word the `goal` of such tasks, and of the scenario, as the menu does; or name a `model`, which takes over when a menu is not understood. Put the right key in the scenario's `keys`.",
  }),
  not_understood: notUnderstood,
  failing_tool: ({ agent, group: { subject } }) => ({
    title: `The tool ${subject} fails`,
    file: toolsOf(agent, subject),
    advice:
      "Fix the error below. If it is an outcome to be expected, return it as a `status` instead of throwing, and give it words under `on` in the skill.",
  }),
  wrong_tool_call: (found) => {
    const { agent, group } = found;
    const skill = requestingSkill(found);
    return {
      title: `Calls of the tool ${group.subject} are refused`,
      file: skill ?? toolsOf(agent, group.subject),
      advice: skill
        ? "Make the step's `with` fit the tool's `parameters`. The error below names the one that does not."
        : "Describe the tool's parameters so that the model gets them right. If there is no such tool, add it, or take its name out of the instructions.",
    };
  },
  failing_service: ({ agent, group: { subject } }) => ({
    title: `A service fails in calls: ${subject}`,
    file: settingsOf(agent),
    advice:
      "`sealine doctor` checks each service. Give a `model` a `fallback`. The scenario fails only while the service does.",
  }),
  missing_skill: async (found) => ({
    title: `No skill handles "${found.group.subject}"`,
    file: join(found.agent.folder, "skills"),
    advice: `Add a skill, with the callers' words among its \`examples\`.${await orNearest(found)}`,
  }),
  missing_answer: async (found) => ({
    title: `Nothing answers "${found.group.subject}"`,
    file: join(found.agent.folder, "knowledge"),
    advice: `Add a document that holds the answer.${await orNearest(found)}`,
  }),
  missing_fact: ({ group }) => ({
    title: `Errands stop for lack of a fact: ${group.subject}`,
    advice:
      "Give this fact to such tasks, in `--facts` or a column of the list. Add a made-up one under `errand.facts` in the scenario.",
  }),
  failed_errand: ({ group }) => ({
    title: `Errands fail: ${group.subject}`,
    advice:
      "See below what the company would not do. Change the `goal` or the `limits` of such tasks. Do the same in the scenario, and end its steps with the company's agreement.",
  }),
};

export const adviceFor = async (found: Case): Promise<Advice> => ADVICE[found.group.cause](found);
