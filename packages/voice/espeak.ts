import load from "@echogarden/espeak-ng-emscripten";

const espeak = await load();
const speaker = new espeak.eSpeakNGWorker();
let spokenLanguage: string | undefined;

/** Between phonemes, between clauses, and at a change of language, such as "(fr)". */
const MARKS = /_|\||\([a-z_-]+\)/g;

/** The text's phonemes in IPA, in groups of about one word each. */
export function phonemeGroups(text: string, language: string): string[] {
  if (language !== spokenLanguage) speaker.set_voice(language);
  spokenLanguage = language;
  const { ptr } = speaker.convert_to_phonemes(text, true);
  const phonemes = new TextDecoder().decode(espeak.HEAPU8.subarray(ptr, espeak.HEAPU8.indexOf(0, ptr)));
  espeak._free(ptr);
  return phonemes.replace(MARKS, "").normalize("NFD").split(" ").filter(Boolean);
}
