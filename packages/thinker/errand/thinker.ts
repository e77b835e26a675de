import { type Embedder, OWNER, type Proposal, type Thinker } from "#core";
import { ClauseSplitter } from "#language";
import { converse } from "./conversation.ts";
import { likenessOf } from "./meaning.ts";
import { navigate } from "./menu.ts";
import { sayPurpose } from "./purpose.ts";
import type { Move, Turn } from "./turn.ts";

function moveOf(turn: Turn): Move | Promise<Move> {
  const { errand, view } = turn;
  if (errand.party === "menu") return navigate(turn);
  if (errand.party !== "screener") return converse(turn);
  const key = /\bpress (?:the )?(pound|hash|star)\b/i.exec(view.said.text)?.[1];
  return { say: sayPurpose(errand), press: key ? { keys: key === "star" ? "*" : "#" } : undefined };
}

function* proposalsOf({ say, press, tool, verdict, connectOwner, handover }: Move): Iterable<Proposal> {
  const splitter = new ClauseSplitter();
  for (const text of [...splitter.push(say ?? ""), ...splitter.flush()]) yield { type: "speech", text };
  if (press) yield { type: "press", ...press };
  else if (tool) yield { type: "tool_request", ...tool };
  else if (verdict) yield { type: "finish", outcome: "completed", verdict };
  else if (connectOwner) yield { type: "finish", outcome: "transferred", transfer: { to: OWNER } };
  else if (handover) yield { type: "handover", to: "model" };
  else if (!say) yield { type: "wait" };
}

/** Runs an errand with no language model. With one, it still answers menus and screeners. It keeps nothing between rounds. */
export function errandThinker(embedder: () => Promise<Embedder>, hasModel: boolean): Thinker {
  const likeness = likenessOf(embedder);
  return {
    async *respond(view) {
      if (!view.errand) throw new Error("This call has no errand.");
      yield* proposalsOf(await moveOf({ view, errand: view.errand, likeness, hasModel }));
    },
  };
}
