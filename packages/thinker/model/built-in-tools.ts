import { LINE_TOOL, TODO_TOOL } from "#core";

/** Tools that the thinker itself reads the meaning of. */
export const TOOL = {
  endCall: "end_call",
  transferCall: LINE_TOOL.transfer,
  pressKeys: LINE_TOOL.press,
  startProcedure: "start_procedure",
  todo: TODO_TOOL,
  loadSkill: "load_skill",
  findTools: "find_tools",
} as const;
