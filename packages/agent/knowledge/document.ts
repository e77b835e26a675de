import { parse } from "node:path";
import { endsSentence } from "#language";
import type { Block } from "./blocks.ts";
import { htmlOf } from "./formats.ts";

/** About 70 words. One vector blurs a longer text. */
const MAX_CHARACTERS = 400;
const MAX_HEADING_CHARACTERS = 120;
/** Below all of HTML's. */
const LOWEST_LEVEL = 7;

export interface DocumentPart {
  /** The title, then each heading above the part. */
  headings: string[];
  sentences: string[];
}

const lengthOf = (texts: readonly string[]) => texts.reduce((sum, text) => sum + text.length + 1, 0);

/** A sentence that is too long for a passage is cut at a space, or failing that anywhere. */
const PIECE = new RegExp(String.raw`\S.{0,${MAX_CHARACTERS}}(?!\S)|\S{${MAX_CHARACTERS}}`, "gu");

function sentencesOf({ kind, text }: Block): string[] {
  const words = text.split(" ");
  const lines = words.map((word, at) => word + (kind !== "row" && endsSentence(word, words[at + 1]) ? "\n" : " "));
  const pieces =
    lines
      .join("")
      .replace(/[。！？]/g, "$&\n")
      .match(PIECE) ?? [];
  return pieces.map((piece) => piece.trim().replace(/(?<![.!?:;,…。！？]["'”’)]*)$/, "."));
}

/** A few words with no figure and no full stop. */
const isLabel = (block: Block | undefined) => block?.kind === "paragraph" && /^\D{0,48}[^\d.!,;:。]$/u.test(block.text);

/** Text files and PDFs mark no headings, and people make them with bold type. Labels in a row are a list instead. */
function withHeadings(blocks: readonly Block[]): Block[] {
  return blocks.map((block, index) => {
    const isQuestion = block.kind === "paragraph" && /^[^.!?]*\?$/.test(block.text);
    const standsAlone = isLabel(block) && !isLabel(blocks[index - 1]) && !isLabel(blocks[index + 1]);
    return isQuestion || standsAlone ? { kind: "heading", level: LOWEST_LEVEL, text: block.text } : block;
  });
}

/** Cuts at headings, then between paragraphs and rows, and between sentences only where it must. */
function partsOf(blocks: readonly Block[], name: string): DocumentPart[] {
  const parts: DocumentPart[] = [];
  let above = [{ level: 1, text: name }];
  let part: DocumentPart | undefined;
  let last: Block | undefined;
  const add = (sentence: string, isFresh: boolean) => {
    if (!part || isFresh || lengthOf([...part.sentences, sentence]) > MAX_CHARACTERS) {
      part = { headings: above.map(({ text }) => text.slice(0, MAX_HEADING_CHARACTERS)), sentences: [] };
      parts.push(part);
    }
    part.sentences.push(sentence);
  };
  for (const [index, block] of blocks.entries()) {
    const next = blocks[index + 1];
    const hasBody =
      next !== undefined && (next.kind !== "heading" || (block.kind === "heading" && next.level > block.level));
    if (block.kind === "heading" && hasBody && block.text.length <= MAX_HEADING_CHARACTERS) {
      above = [...above.filter(({ level }) => level < block.level), block];
      part = undefined;
    } else {
      // A heading with nothing under it, such as "Closed for repairs", is itself what there is to say.
      const said = sentencesOf(block);
      const belongs =
        block.kind !== "row" &&
        last?.kind !== "row" &&
        (block.kind === "item" ||
          /[:?]$/.test(last?.text ?? "") ||
          lengthOf([...(part?.sentences ?? []), ...said]) <= MAX_CHARACTERS / 2);
      for (const [at, sentence] of said.entries()) add(sentence, at === 0 && !belongs);
    }
    last = block;
  }
  return parts;
}

/** A document of any kind, in parts of the size that is searched. Its file's name stands in for a missing title. */
export async function readDocument(file: string): Promise<DocumentPart[]> {
  const [html, { blocksOf }] = await Promise.all([htmlOf(file), import("./blocks.ts")]);
  return partsOf(withHeadings(blocksOf(html, file)), parse(file).name.replace(/[_-]+/g, " "));
}
