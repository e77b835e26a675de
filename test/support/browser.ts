import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { BROWSER, launch, NO_BROWSER } from "../../scripts/browser.ts";

if (!BROWSER) console.warn(`Skipped the console's tests in a browser. ${NO_BROWSER}`);

export const browserTest = test.skipIf(!BROWSER);

/**
 * One browser for a file's tests. It gives a function that opens a page of a console through the server's link.
 * The test fails if the page throws, breaks its Content-Security-Policy, or asks another server for anything.
 */
export function consolePages(args = []) {
  vi.setConfig({ testTimeout: 300_000 });
  let launched;
  afterAll(async () => (await launched)?.close());
  return async ({ url, token }, path, options = {}) => {
    launched ??= launch(args);
    const page = await (await launched).newPage({ viewport: { width: 1400, height: 900 }, ...options });
    page.setDefaultTimeout(120_000);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && problems.push(message.text()));
    page.on("request", (request) => {
      const asked = request.url().replace(/^blob:|#.*/g, "");
      if (!asked.startsWith(url) || (token && asked.includes(token))) problems.push(`It asked for ${asked}`);
    });
    page.on("dialog", (dialog) => dialog.accept());
    onTestFinished(async ({ task }) => {
      if (task.result.state === "fail") console.log(`The page showed:\n${await page.locator("body").innerText()}`);
      await page.close();
      expect(problems).toEqual([]);
    });
    await page.goto(`${url}/#/${path}${path.includes("?") ? "&" : "?"}token=${token}`);
    return page;
  };
}
