/** Something to learn from, with the speakers or the sources that it must not be tested beside. */
export interface Grouped {
  groups: string[];
}

/**
 * Splits items for cross-validation. An item is tested in the fold of its first group, and trained on only where none
 * of its groups is tested. Groups are dealt to the folds in turn: the `leading` ones, then the rest by name.
 */
export function foldsOf<Item extends Grouped>(items: readonly Item[], count: number, leading: string[] = []) {
  const names = [...new Set([...leading, ...items.flatMap(({ groups }) => groups).sort()])];
  const foldOf = new Map(names.map((name, index) => [name, index % count]));
  return Array.from({ length: count }, (_, fold) => ({
    training: items.filter(({ groups }) => groups.every((name) => foldOf.get(name) !== fold)),
    testing: items.filter(({ groups: [name = ""] }) => foldOf.get(name) === fold),
  }));
}
