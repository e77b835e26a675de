import { readFile } from "node:fs/promises";

/** A static import or re-export of one of sealine's own modules, as the compiler writes it. */
const LINK = /^(import|export) ([^;"]*) from "([.#][^"]*)"/gm;

/** The text of a built module, and of all of sealine's own that it draws on, in a fixed order. */
export async function moduleTexts(url: string): Promise<string[]> {
  const texts = new Map<string, string>();
  const followed = new Set<string>();

  async function visit(module: string, wanted: string[]): Promise<void> {
    const text = texts.get(module) ?? (await readFile(new URL(module), "utf8"));
    texts.set(module, text);
    for (const [link, kind, clause = "", specifier = ""] of text.matchAll(LINK)) {
      const names = clause.match(/[\w$]+|\*/g) ?? ["*"];
      // An index offers a whole package, of which only the parts that were asked for matter.
      const isUsed = kind === "import" || [...names, ...wanted].includes("*") || wanted.some((n) => names.includes(n));
      if (!isUsed || followed.has(module + link)) continue;
      followed.add(module + link);
      await visit(specifier.startsWith("#") ? import.meta.resolve(specifier) : new URL(specifier, module).href, names);
    }
  }

  await visit(url, ["*"]);
  return [...texts.values()];
}
