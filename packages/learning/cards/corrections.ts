import { idOf, type Line, priceIn } from "./lines.ts";

/** What a card's owner has changed. It is kept apart from what calls taught, and laid over that. */
export interface Corrections {
  added: Line[];
  /** The ids of learned lines. */
  struck: string[];
  approved: string[];
}

export interface Change {
  add: readonly Line[];
  remove: readonly string[];
  approve: readonly string[];
}

export const UNCORRECTED: Corrections = { added: [], struck: [], approved: [] };

/** A request about cards that cannot be met, and has changed nothing. */
export class CardError extends Error {
  constructor(
    readonly kind: "invalid" | "not_found",
    message: string,
  ) {
    super(message);
  }
}

export function problemsIn<Given extends Line>(lines: readonly Given[]): { line: Given; problem: string }[] {
  return lines
    .filter(({ section, text }) => section === "price" && priceIn(text) === undefined)
    .map((line) => ({ line, problem: `"${line.text}" is no price. Write a sum, such as $80.` }));
}

export function corrected({ added, struck, approved }: Corrections, { add, remove, approve }: Change): Corrections {
  const wanted = [...add.map(idOf), ...approve];
  const own = new Map([...added, ...add].map((line) => [idOf(line), line]));
  // The owner's price stands in for the learned one, which comes back when theirs is deleted.
  const hasOwnPrice = [...own.values()].some(({ section }) => section === "price");
  for (const id of remove) own.delete(id);
  const allStruck = new Set([...struck.filter((id) => !wanted.includes(id)), ...remove]);
  return {
    added: [...own.values()],
    struck: [...allStruck].filter((id) => !(hasOwnPrice && id.startsWith("price-"))),
    approved: [...new Set([...approved, ...approve])].filter((id) => !remove.includes(id)),
  };
}
