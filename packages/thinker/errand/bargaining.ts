import { ERRAND_TOOL, type Exchange, kindOf, type Offer, offerIn, proposes, sayTerms, spokenName } from "#core";
import { callsOf, type Move, type Turn } from "./turn.ts";

const DECLINE = "I can't agree to";
const MAX_DECLINES = 2;
const MAX_ASKS = 2;

function questionAbout(term: string, { terms }: Offer): string {
  const kind = kindOf(term);
  if (kind === "contract") return terms[term] ? "How long is the contract?" : "Does that come with a contract?";
  if (kind === "fee") return "Is there any fee with that?";
  return `What would the ${spokenName(term)} be?`;
}

/** Answers an offer, if the last turn made or changed one, or asked for agreement. The gate checks an acceptance again. */
export function bargain({ view, errand }: Turn, talk: readonly Exchange[]): Move | undefined {
  const said = talk.at(-1)?.said ?? "";
  const offer = offerIn(talk, errand.limits);
  const { terms } = offer;
  const hasLimits = Object.keys(errand.limits).length > 0;
  const wasAsked = offer.standing === "unstated" && talk.at(-1)?.asked.endsWith(questionAbout(offer.term, offer));
  const isStated = Object.keys(offerIn(talk.slice(-1), errand.limits).terms).length > 0;
  const isProposed = proposes(said) && Object.keys(terms).length > 0;
  // With no limits, the errand is not a purchase, and a price is only information.
  if (!isProposed && !(hasLimits && (isStated || wasAsked))) return undefined;
  const times = (words: string) => errand.told.split(words).length - 1;

  if (errand.notes.accepted) {
    if (offer.standing === "outside")
      return { say: `${DECLINE} that. I accepted only ${sayTerms(errand.notes.accepted)}.` };
    if (errand.acceptedEarlier)
      return isProposed
        ? {
            say: "An offer was already accepted in an earlier call, so I can't accept another. Has that one been applied?",
          }
        : undefined;
    return isProposed && view.round === 1 ? { say: `Yes, ${sayTerms(errand.notes.accepted)}.` } : undefined;
  }
  if (offer.standing === "within") {
    const isRefused = view.round > 1 && callsOf(view, ERRAND_TOOL.acceptOffer).at(-1)?.result?.status === "failed";
    return isRefused && view.after?.type !== "withhold"
      ? { say: "Could you go over the whole offer once more?" }
      : { tool: { name: ERRAND_TOOL.acceptOffer, args: terms } };
  }
  const question = questionAbout(offer.term, offer);
  if (offer.standing === "unstated" && !(wasAsked && times(question) >= MAX_ASKS)) return { say: question };

  const value = terms[offer.term];
  const flaw =
    value === undefined ? `that without knowing the ${spokenName(offer.term)}` : sayTerms({ [offer.term]: value });
  if (!hasLimits) return { say: `${DECLINE} ${flaw} on my client's behalf.` };
  if (times(DECLINE) < MAX_DECLINES) return { say: `${DECLINE} ${flaw}. Is there anything better that you can offer?` };
  return {
    say: `${DECLINE} that either, so please leave things as they are. Thank you for your time. Goodbye.`,
    verdict: { status: "failed", summary: `No offer was within the limits. The last was ${sayTerms(terms)}.` },
  };
}

/** What was last on the table, for the summary of a call that ends without a deal. */
export function lastOffer({ errand }: Turn, talk: readonly Exchange[]): string {
  const { terms } = offerIn(talk, errand.limits);
  return Object.keys(terms).length > 0 && Object.keys(errand.limits).length > 0
    ? ` The last offer was ${sayTerms(terms)}.`
    : "";
}
