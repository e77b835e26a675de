import { expect, test } from "vitest";
import { realClock } from "#core";
import { likenessOf } from "#thinker";
import { sameErrand, topicOf } from "../../packages/learning/cards/errands.ts";
import { speech } from "../support/errand-call.ts";

/** Each row is one errand. The labels are a model's. */
const ERRANDS = [
  [
    "Lower my internet bill; accept $80 or less",
    "Negotiate a better price for my broadband",
    "Get my internet plan down to $60",
  ],
  ["Lower my television bill", "I want to pay less for TV"],
  [
    "Cancel my internet",
    "Please terminate the broadband service",
    "Call them and close my internet account because I am moving",
  ],
  ["Cancel my appointment on Friday", "Call off tomorrow's appointment"],
  ["Cancel my flight to Denver", "Cancel the flight on March 3"],
  ["Cancel my hotel booking", "I need to cancel the hotel reservation"],
  ["Reschedule my appointment to Monday", "Move Dana's appointment to next week"],
  ["Book a table for four on Friday", "Reserve a table for two tomorrow at 7", "Make a reservation for a table"],
  ["Book a haircut", "Schedule a haircut for my son"],
  ["Get a refund for the broken kettle", "Ask for my money back on the kettle"],
  ["Dispute the late fee", "Get the late fee waived"],
  ["Change my address to 12 Elm Street", "Update my mailing address"],
  ["Change my phone number", "Update the telephone number on my account"],
  ["Ask what their opening hours are", "Find out the opening hours", "What are your hours?"],
  ["Ask whether they have parking", "Find out if there is parking"],
  ["Ask what the cancellation policy is"],
  ["Where is my order?", "Check the status of order 4417", "Track my order"],
  ["Ask how much an oil change costs", "Get a quote for an oil change"],
  ["Pay my bill", "Make a payment of $50 on my account"],
  ["Replace my lost card", "I lost my card. Get a replacement"],
  ["Report a power outage", "Report that the power is out"],
  ["Refill my prescription", "Renew the prescription for Dana"],
];

test("goals share a card if they are for the same errand, and only then", async () => {
  const likeness = likenessOf(() => speech.embedder(realClock()));
  const known = ERRANDS.map(([first]) => ({ first, topic: topicOf(first) }));
  const wrong = [];
  for (const [first, ...others] of ERRANDS) {
    const rest = known.filter((each) => each.first !== first);
    for (const goal of [first, ...others]) {
      const [own, stranger] = [
        await sameErrand(topicOf(goal), known, likeness),
        await sameErrand(topicOf(goal), rest, likeness),
      ];
      if (own?.first !== first) wrong.push(`"${goal}" is apart from "${first}"`);
      if (stranger) wrong.push(`"${goal}" is taken for "${stranger.first}"`);
    }
  }
  expect(wrong).toEqual([]);
});
