import { wordSet } from "./tokens.ts";

/** Words that may follow "I'm" or "this is", or open an answer, without being a name. */
const COMMON_WORDS = wordSet(`
  a an the my your our his her their its this that these those some any no not none nothing something anything anyone
  someone somebody nobody everything all both each other another same i i'm i'd i'll i've me we we're we'd you you're he
  she it it's they they're him us them that's there there's here what what's who who's why when where which how whose
  am is are was were be been have has had do does did don't doesn't didn't can can't cannot could would should will won't
  may might must shall isn't wasn't and or but so because if then than as at by for from in into of off on out over to
  up down with without about after before again back away around under through like just only also too very really quite
  pretty still already always never now today tomorrow tonight yesterday soon later actually basically probably maybe
  currently definitely totally completely absolutely almost kind sort much more less yes yeah yep nope okay ok sure well oh
  hi hello hey bye goodbye please thanks thank sorry pardon excuse wait hold hang moment second minute sir ma'am
  good great fine bad right wrong correct true false ready done busy free late early new old sick ill happy glad sad mad
  angry upset afraid unable able unsure unhappy aware alright crazy stupid silly awful terrible horrible urgent important
  impossible possible perfect nice hard easy difficult weird strange broken lost stuck locked tired due home alone
  available next last first name names surname spelled spelt spell speaking going doing being trying using
  need want know think guess see say said tell talk speak call help get give go let let's make take put pay send check
  book cancel change repeat transfer start stop forget mean meant work works person human agent operator representative
  customer manager question problem time number rather enough nonsense insane absurd unfair worse better expensive cheap
  monday tuesday wednesday thursday friday saturday sunday morning afternoon evening mine myself wife husband son daughter
`);

export function isCommonWord(word: string): boolean {
  return COMMON_WORDS.has(word);
}

/** Endings that are usual in verbs and adjectives and rare in names. */
export function hasCommonEnding(word: string): boolean {
  return /^.{3,}(?:ing|ous|ful|less|able|ible|tion|ment|ally|[dtsge]ly|[trsn]ed)$/.test(word);
}

const FUNCTION_WORDS = wordSet(`an the my your our his her their its it is are was be and or but of to in on at by for
  from with as if so that this we you me do`);

/** Whether the word only holds a phrase together, as in "Bank of the West". */
export function isFunctionWord(word: string): boolean {
  return FUNCTION_WORDS.has(word);
}
