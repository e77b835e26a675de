#!/usr/bin/env bash
# Runs a command beside a PostgreSQL of its own, on loopback and in a temporary folder.
# SEALINE_TEST_DATABASE_URL names it. The tests that see that variable also start a redis-server each.
set -euo pipefail

bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
folder=$(mktemp -d)
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close() })')
owner=()
# PostgreSQL refuses to run as root.
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  owner=(runuser -u postgres --)
fi
postgres() { (cd "$folder" && "${owner[@]}" "$bin/$1" -D "$folder/data" "${@:2}" >/dev/null); }
trap 'postgres pg_ctl stop -m immediate || true; rm -rf "$folder"' EXIT

postgres initdb --auth trust --username sealine --encoding UTF8 --locale C.UTF-8 --no-sync
postgres pg_ctl start -l "$folder/log" -o "-h 127.0.0.1 -p $port -k $folder"
SEALINE_TEST_DATABASE_URL="postgres://sealine@127.0.0.1:$port/postgres" "$@"
