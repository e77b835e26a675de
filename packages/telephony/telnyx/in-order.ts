/** A missing frame is given up once this many later ones have come. Frames that are in order never wait. */
const MAX_WAITING = 4;

/** Puts frames that are numbered from 1 back in order. Those that come twice, or too late, are dropped. */
export function inOrder<Item>(deliver: (item: Item) => void): (number: number, item: Item) => void {
  const waiting = new Map<number, Item>();
  let next = 1;
  return (number, item) => {
    if (number >= next) waiting.set(number, item);
    if (waiting.size >= MAX_WAITING) next = Math.min(...waiting.keys());
    for (let due = waiting.get(next); due !== undefined; due = waiting.get(next)) {
      waiting.delete(next++);
      deliver(due);
    }
  };
}
