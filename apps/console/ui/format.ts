/** A place in a call, as in 1:07, or 1:07.3 with one decimal. */
export function clockTime(ms: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const seconds = Math.floor((Math.max(0, ms) * scale) / 1000) / scale;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const rest = (seconds % 60).toFixed(decimals).padStart(decimals > 0 ? decimals + 3 : 2, "0");
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** A length of time, as in 420 ms, 3.2 s or 4 min 10 s. */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const moment = (iso: string) => moments.format(new Date(iso));
export const count = (value: number) => value.toLocaleString();
export const percent = (share: number) => `${Math.round(share * 100)}%`;

/** "caller_left" as "Caller left". */
export const inWords = (name: string) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
