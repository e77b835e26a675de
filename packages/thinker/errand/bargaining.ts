import { ERRAND_TOOL, kindOf, type Offer, offerIn, placeOf, proposes, sayTerms, spokenName } from "#core";
import type { Talk } from "./talk.ts";
import { callsOf, type Move } from "./turn.ts";

const DECLINE = "I can't agree to";
const HAGGLE = "That is more than others have been quoted. Is there anything better that you can offer?";
const MIN_PRICES_SEEN = 3;
const MAX_DECLINES = 2;
const MAX_ASKS = 2;

function questionAbout(term: string, { terms }: Offer): string {
  const kind = kindOf(term);
  if (kind === "contract") return terms[term] ? "How long is the contract?" : "Does that come with a contract?";
  if (kind === "fee") return "Is there any fee with that?";
  return `What would the ${spokenName(term)} be?`;
}

/** Whether most prices that this company has quoted before were lower. */
function isDear({ terms }: Offer, { turn }: Talk): boolean {
  const [, price] = Object.entries(terms).find(([term]) => kindOf(term) === "price") ?? [];
  const place = typeof price === "number" ? placeOf(price, turn.errand.learned) : undefined;
  return place !== undefined && place.seen >= MIN_PRICES_SEEN && 2 * place.lower > place.seen;
}

/** Answers an offer, if the last turn made or changed one, or asked for agreement. The gate checks an acceptance again. */
export function bargain(talk: Talk): Move | undefined {
  const { turn, exchanges, asked, said } = talk;
  const { view, errand } = turn;
  const offer = offerIn(exchanges, errand.limits);
  const { terms } = offer;
  const hasLimits = Object.keys(errand.limits).length > 0;
  const wasAsked = offer.standing === "unstated" && asked.endsWith(questionAbout(offer.term, offer));
  const isStated = Object.keys(offerIn(exchanges.slice(-1), errand.limits).terms).length > 0;
  const isProposed = proposes(said) && !talk.hears("offersToLook") && Object.keys(terms).length > 0;
  // With no limits, the errand is not a purchase, and a price is only information.
  if (!isProposed && !(hasLimits && (isStated || wasAsked || asked.endsWith(HAGGLE)))) return undefined;

  if (errand.notes.accepted) {
    if (offer.standing === "outside")
      return { say: `${DECLINE} that. I accepted only ${sayTerms(errand.notes.accepted)}.` };
    if (errand.acceptedEarlier)
      return isProposed
        ? {
            say: "An offer was already accepted in an earlier call, so I can't accept another. Has that one been applied?",
          }
        : undefined;
    return isProposed && !talk.hasJustAccepted ? { say: `Yes, ${sayTerms(errand.notes.accepted)}.` } : undefined;
  }
  if (offer.standing === "within") {
    if (isDear(offer, talk) && talk.times(HAGGLE) + talk.times(DECLINE) === 0) return { say: HAGGLE };
    const isRefused = view.round > 1 && callsOf(view, ERRAND_TOOL.acceptOffer).at(-1)?.result?.status === "failed";
    return isRefused && view.after?.type !== "withhold"
      ? { say: "Could you go over the whole offer once more?" }
      : { tool: { name: ERRAND_TOOL.acceptOffer, args: terms } };
  }
  const question = questionAbout(offer.term, offer);
  if (offer.standing === "unstated" && !(wasAsked && talk.times(question) >= MAX_ASKS)) return { say: question };

  const value = terms[offer.term];
  const flaw =
    value === undefined ? `that without knowing the ${spokenName(offer.term)}` : sayTerms({ [offer.term]: value });
  if (!hasLimits) return { say: `${DECLINE} ${flaw} on my client's behalf.` };
  if (talk.times(DECLINE) < MAX_DECLINES)
    return { say: `${DECLINE} ${flaw}. Is there anything better that you can offer?` };
  return {
    say: `${DECLINE} that either, so please leave things as they are. Thank you for your time. Goodbye.`,
    verdict: { status: "failed", summary: `No offer was within the limits. The last was ${sayTerms(terms)}.` },
  };
}

/** What was last on the table, for the summary of a call that ends without a deal. */
export function lastOffer(talk: Talk): string {
  const { terms } = offerIn(talk.exchanges, talk.turn.errand.limits);
  return talk.times(DECLINE) > 0 && Object.keys(terms).length > 0 ? ` The last offer was ${sayTerms(terms)}.` : "";
}
