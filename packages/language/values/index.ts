export { amendedAddress } from "./address.ts";
export { isFunctionWord } from "./common-words.ts";
export { comparableWords } from "./comparable-words.ts";
export { type DigitRun, digitRuns, spokenDigits } from "./digits.ts";
export { findValues } from "./find-values.ts";
export { valueFromKeys } from "./keypad.ts";
export { type Lack, lackOf, withPart } from "./parts.ts";
export { sayList, sayValue } from "./say.ts";
export { ANY_DAY, VALUE_KINDS, type Value, type ValueKind, type ValueSpec } from "./value.ts";
