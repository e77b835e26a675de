// Installs and builds a checkout. It runs before anything is installed, so it is JavaScript and uses only Node.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";

const modifiedMs = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// As `prepare` it may be running inside an install, which it must not start again.
const isInstalled =
  process.env.npm_lifecycle_event === "prepare"
    ? existsSync("node_modules/typescript")
    : modifiedMs("node_modules/.package-lock.json") >= modifiedMs("package-lock.json");

/** A folder's own time counts too, since that is the only trace of a deleted file. */
const withContents = (folder) => [
  folder,
  ...readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`),
];
const consoleBuiltMs = modifiedMs("dist/console/index.html");
const consoleSources = ["package-lock.json", ...["apps/console", "packages"].flatMap(withContents)];

// Standard output is left to the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });
try {
  // No dependency needs its install script. On Linux, onnxruntime-node's would download CUDA libraries.
  if (!isInstalled) run("npm ci --include=dev --ignore-scripts --no-dry-run");
  run("npm run --silent build:server");
  if (consoleSources.some((file) => modifiedMs(file) >= consoleBuiltMs)) run("npm run --silent build:console");
} catch {
  process.exit(1);
}
