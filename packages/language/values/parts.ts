import { amendedAddress, lackOfAddress } from "./address.ts";
import { spokenDigits } from "./digits.ts";
import type { ValueSpec } from "./value.ts";

export type Lack = "digits" | NonNullable<ReturnType<typeof lackOfAddress>>;

/** Callers stop in the middle of a long value to hear that the listener is keeping up. This is what is still to come. */
export function lackOf(value: string, { kind, length = 0 }: ValueSpec): Lack | undefined {
  if (kind === "address") return lackOfAddress(value);
  return kind === "digits" && /^\d+$/.test(value) && value.length < length ? "digits" : undefined;
}

/** The value with its next part. Digits that would be too many are the caller starting again. */
export function withPart(soFar: string, text: string, { kind, length = 0 }: ValueSpec): string | undefined {
  if (kind === "address") return soFar ? amendedAddress(soFar, text, true) : undefined;
  const digits = kind === "digits" ? spokenDigits(text) : "";
  return [soFar + digits, digits].find((value) => digits && value.length <= length);
}
