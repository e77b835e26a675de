import { join } from "node:path";
import { distance } from "fastest-levenshtein";
import { comparableWords } from "#language";
import { readCalls } from "../recordings.ts";
import type { Evaluate } from "./figure.ts";
export const evaluate: Evaluate = async ({ corpus }) => {
  void [join, distance, comparableWords, readCalls, corpus];
  return [];
};
