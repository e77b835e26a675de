import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["sealine-source", "node"] } },
  test: {
    include: ["test/**/*.test.{js,ts}"],
    globalSetup: "test/support/download-models.ts",
    // By default one core is left free, and on two cores that doubles the time.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
