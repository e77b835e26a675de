const NO =
  /^(?:[nf0-]|n\/a|na)$|\b(?:no|not|non|nein|none|never|false|falsch|faux|null|stop|dnc|unknown|pending|tbd|maybe)\b|\b(?:refus|declin|den[iy]|revok|withdr|expir|cancel|reject|unsub|opt(?:ed)?.?out)|n['’]t\b|\?/i;
const YES = /^(?:[ytx1✓✔]|1[.,]0+|yes|true|ok|ja|wahr|oui|vrai|s[ií]|sim)(?![\p{L}\d])/iu;
/** When or how it was given: a date, which a spreadsheet may have turned into a count of days, or a source. */
const RECORD =
  /\b(?:19|20)\d\d|\d[/.-]\w+[/.-]\d|^[34]\d{4}(?:[.,]\d+)?$|\b(?:given|granted|agreed|consented|signed|sign.?up|written|verbal|opt(?:ed)?.?in|form|web|online|contract)/i;

/** Whether a cell says yes or no. What is neither, such as "ask Sam", is no record of anything. */
export function answerIn(cell: string): "yes" | "no" | undefined {
  if (NO.test(cell)) return "no";
  return YES.test(cell) || RECORD.test(cell) ? "yes" : undefined;
}
