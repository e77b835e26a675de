import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const folders = process.env.PATH?.split(delimiter) ?? [];

export const BROWSER =
  process.env.SEALINE_TEST_BROWSER ??
  NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));

export const NO_BROWSER = "Chromium is not on PATH, and SEALINE_TEST_BROWSER does not name it.";

export function launch(args: string[] = []): Promise<Browser> {
  if (!BROWSER) throw new Error(NO_BROWSER);
  return chromium.launch({ executablePath: BROWSER, args });
}
