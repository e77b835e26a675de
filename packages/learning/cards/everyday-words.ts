import { keywordsOf } from "#core";

const setOf = (words: string) => new Set(words.split(/\s+/).flatMap(keywordsOf));

/** They hold a sentence together, or say when and how much, and so tell no errand from another. */
const SLIGHT = setOf(`
  i i'm me we us our you it its they them he she this that these those there here some any no not none all both each
  other another same what who why when where which how whether if am are was were be been have has had do does did don't
  can cannot could would should will won't may might must or but so then than as at by from in into off out over up down
  with without about after before again just only also too very more less most least much many yes please thanks call
  want need like get give make take put set let ask tell find see check know say try go come keep use help new old next
  last first current now today tomorrow soon day week month monthly year time per one two three four five six ten dollar
  possible available someone somebody still back`);

/** The stuff of anybody's errands, which says nothing about the person who has one. */
const COMMONPLACE = setOf(`
  accept account address agree amount appointment balance bill billing book booking cancel cancellation card change
  charge cheaper claim close code company confirm confirmation contract cost credit customer date deal delivery deposit
  detail digit discount dispute email fee form hour information invoice late letter link lower mail member membership
  move name notice number offer office online open opening order pay payment phone plan policy price quote rate receipt
  reduce reference refund renew repair replace report request reschedule reservation return schedule service sign
  statement status subscription term ticket transfer update upgrade verify website writing zip birth`);

export function isSlight(keyword: string): boolean {
  return SLIGHT.has(keyword);
}

/** Whether a card may repeat this word of a goal or a fact. */
export function isEveryday(keyword: string): boolean {
  return SLIGHT.has(keyword) || COMMONPLACE.has(keyword);
}
