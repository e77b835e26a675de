// A company's menus, spoken word by word into the real turn taker and loop. Only the speech models are fakes.
import { reportOf } from "#core";
import { routeFrom } from "#learning";
import { errandCall } from "./errand-call.ts";

const SENTENCE_GAP_MS = 300;
const WAIT_MS = 7000;

/**
 * Each scene is a `menu` with `keys` or `words`, as in a company's file, or else `lines` that a person says.
 * "..." is a pause, and `mishear` stands for the recogniser's errors.
 */
export async function callTree(
  scenes,
  { route: learned, daysLater = 30, errand, mishear = (word) => word, ...options } = {},
) {
  const heardAt = learned?.heardAt && new Date(Date.parse(learned.heardAt) - daysLater * 86_400_000).toISOString();
  const route = learned && { ...learned, heardAt };
  const call = errandCall({ errand: { limits: {}, ...errand, route }, perception: undefined, ...options });
  const visited = [];
  const answers = () => call.events("choice").length;
  async function play(text = "", isCut = () => false) {
    for (const word of text.split(" ").filter(Boolean)) {
      if (isCut()) return;
      if (word !== "...") await call.say(mishear(word));
      if (/[.?]$/.test(word)) await call.wait(SENTENCE_GAP_MS);
    }
  }
  async function choose({ menu, interruptible = true, keys = {}, words = {} }, apology) {
    let before = answers();
    await play(`${apology} ${menu}`, () => interruptible && answers() > before);
    if (!interruptible) before = answers();
    for (let ms = 0; ms < WAIT_MS && answers() === before; ms += 100) await call.wait(100);
    if (answers() === before) return undefined;
    const said = call.events("choice").at(-1).words;
    await (said ? call.untilQuiet() : call.wait(900));
    await call.wait(500);
    return said ? Object.entries(words).find(([word]) => said.includes(word))?.[1] : keys[call.keys.at(-1)];
  }

  let name = Object.keys(scenes)[0];
  while (scenes[name]?.menu && !call.isOver()) {
    const scene = scenes[name];
    visited.push(name);
    await play(scene.intro);
    name = (await choose(scene, "")) ?? (await choose(scene, "Sorry, I didn't get that."));
  }
  const menuMs = call.clock.nowMs();
  if (name) visited.push(name);
  for (const line of scenes[name]?.lines ?? []) {
    await play(line);
    await call.wait(2500);
    await call.untilQuiet();
  }
  call.call.closed();
  await call.wait(4000);
  const { log } = call.call;
  return { ...call, visited, menuMs, status: reportOf(log).status, route: routeFrom(log) };
}
