import react from "@vitejs/plugin-react";
import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  base: "./",
  plugins: [react()],
  logLevel: "warn",
  resolve: { conditions: ["sealine-source", ...defaultClientConditions] },
  build: {
    outDir: "../../dist/console",
    emptyOutDir: true,
    license: { fileName: "LICENSES.md" },
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    // The console takes a few pure functions from the packages, and needs nothing that their modules set up.
    rolldownOptions: { treeshake: { moduleSideEffects: (id) => id.startsWith(import.meta.dirname) } },
  },
});
