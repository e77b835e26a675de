import { type Choice, type ErrandView, isOnTrust, optionsIn, overlapOf, partsOf, termsOf } from "#core";
import { plainWords } from "#language";

const NOT_UNDERSTOOD =
  /\b(?:didn't|did not|couldn't) (?:get|catch|hear|receive|understand|recogni[sz]e)\b|\b(?:invalid|not a valid)\b/;

/** Recognition words the same prompt a little differently each time. */
function isSamePrompt(a: string, b: string): boolean {
  return overlapOf(termsOf(partsOf(a).body), termsOf(partsOf(b).body), "longer") >= 0.7;
}

/**
 * Where a prompt is in the menus: the options that lead to it, and what was chosen there before and led back. Two
 * branches often have the same words, so a place is known by the way to it.
 */
export function placeAt(prompt: string, { choices, route }: ErrandView): { way: string[]; tried: Choice[] } {
  const promptOf = (choice: Choice) => (choice.followed && route?.steps[choice.followed.step]?.prompt) ?? choice.prompt;
  let path: Choice[] = [];
  const arriveAt = (words: string) => {
    const at = path.findIndex((choice) => isSamePrompt(promptOf(choice), words));
    if (at >= 0) path = path.slice(0, at);
    return path.map(({ keys, words }) => keys ?? words).join();
  };
  const places = choices.map((choice) => {
    const place = arriveAt(promptOf(choice));
    path.push(choice);
    return place;
  });
  const here = arriveAt(prompt);
  // An answer on trust chose a key, and says nothing of the option that now has it.
  const tried = choices.filter(
    (choice, at) => places[at] === here && !isOnTrust(choice.followed) && isSamePrompt(promptOf(choice), prompt),
  );
  // A choice that the menu just failed to hear gets another try.
  const last = choices.at(-1);
  const isMissed =
    NOT_UNDERSTOOD.test(plainWords(prompt)) &&
    tried.filter(({ keys, words }) => keys === last?.keys && words === last?.words).length < 2;
  const labelOf = (choice: Choice) =>
    choice.option ?? optionsIn(choice.prompt).find(({ words }) => words === plainWords(choice.words ?? ""))?.label;
  return {
    way: path.flatMap((choice) => labelOf(choice) ?? []),
    tried: tried.filter((choice) => !isMissed || choice !== last),
  };
}
