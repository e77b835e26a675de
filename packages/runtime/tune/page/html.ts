/** Markup that is safe as it stands. */
export class Html {
  constructor(readonly text: string) {}
}

export type Content = Html | string | number | undefined | false | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Html) return content.text;
  if (typeof content === "object") return content.map(textOf).join("");
  if (content === undefined || content === false) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** All that is put into the template stays text, unless it was made by this function. */
export function html(markup: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(markup.map((piece, index) => piece + textOf(contents[index])).join(""));
}
