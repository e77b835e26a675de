import { type Cue, cueOf, mannerAfter, tagsIn, type VoiceManner, withTag } from "./control-tags.ts";
import { readAloud, readAsWritten, type SpokenWord } from "./read-aloud.ts";

/** Words that are said in one manner, after a cue if there is one. */
export interface Passage {
  cue?: Cue;
  manner: VoiceManner;
  words: SpokenWord[];
}

/** Tagged text as what to say and how. The text is read whole, so a tag does not change how a number is read. */
export function passagesOf(text: string, before?: string): Passage[] {
  return inPassages(readAloud(text), text, before);
}

/** The same for any language but English. Figures are left for the voice to read. */
export function passagesAsWritten(text: string, before?: string): Passage[] {
  return inPassages(readAsWritten(text), text, before);
}

function inPassages(words: SpokenWord[], text: string, before?: string): Passage[] {
  const passages: Passage[] = [];
  let open: Omit<Passage, "words"> = { manner: mannerAfter(before) };
  let taken = 0;
  const closeAt = (index: number) => {
    const from = taken;
    while ((words[taken]?.textEnd ?? Infinity) <= index) taken++;
    if (open.cue || taken > from) passages.push({ ...open, words: words.slice(from, taken) });
  };
  for (const tag of tagsIn(text)) {
    const next = { cue: cueOf(tag), manner: withTag(open.manner, tag) };
    if (!next.cue && next.manner === open.manner) continue;
    closeAt(tag.index);
    open = next;
  }
  closeAt(text.length);
  return passages;
}
