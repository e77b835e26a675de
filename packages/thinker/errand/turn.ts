import type { ErrandView, Likeness, Press, ToolEntry, ToolRequest, Verdict, View } from "#core";

/** All that one round goes by. Nothing is kept between rounds but the log. */
export interface Turn {
  view: View;
  errand: ErrandView;
  likeness: Likeness;
  hasModel: boolean;
}

/** What to do in one round. With nothing in it, the agent waits. */
export interface Move {
  say?: string;
  press?: Press;
  tool?: ToolRequest;
  /** Ends the call. */
  verdict?: Verdict;
  connectOwner?: boolean;
  handover?: boolean;
}

export function callsOf({ entries }: View, name: string): ToolEntry[] {
  return entries.filter((entry): entry is ToolEntry => entry.role === "tool" && entry.name === name);
}
