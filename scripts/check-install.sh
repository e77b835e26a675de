#!/usr/bin/env bash
# Installs sealine outside the checkout, from a packed file and from a git URL, and uses it as a newcomer would.
# The git install takes what is committed.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ONNXRUNTIME_NODE_INSTALL=skip

serves_console() {
  node "$checkout/scripts/check-console.js" .sealine "$1" serve my-agent --host 127.0.0.1 --port 0 --api-port 0
}

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)

echo "Installing globally from the packed file"
npm install --global --loglevel=error --prefix "$scratch/global" "$scratch"/sealine-*.tgz
mkdir "$scratch/packed" && cd "$scratch/packed"
"$scratch/global/bin/sealine" init my-agent
"$scratch/global/bin/sealine" simulate my-agent
serves_console "$scratch/global/bin/sealine"

echo "Installing into a project from the git URL"
mkdir "$scratch/git" && cd "$scratch/git"
npm init --yes >/dev/null
npm install --loglevel=error "git+file://$checkout"
npx --no sealine init my-agent
npx --no sealine simulate my-agent
serves_console node_modules/.bin/sealine
node --input-type=module --eval 'import { loadAgent } from "sealine"; console.log((await loadAgent("my-agent")).name);'
