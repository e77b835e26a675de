#!/usr/bin/env bash
# Runs a command beside a PostgreSQL of its own, on loopback and in a temporary folder.
# SEALINE_TEST_DATABASE_URL names it. The tests that see that variable also start a redis-server each.
# SEALINE_TEST_POSTGRES_CONTROL is a script that takes stop, start, freeze or thaw.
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
postgres() { (cd "$folder" && "${owner[@]}" "$bin/$1" -D "$folder/data" "${@:2}" &>"$folder/output" || ! cat "$folder/output" >&2); }
signal() { pid=$(head -1 "$folder/data/postmaster.pid") && kill "-$1" "$pid" && kill "-$1" $(<"/proc/$pid/task/$pid/children"); }
control() {
  case $1 in
    start) postgres pg_ctl start -l "$folder/log" -o "-h 127.0.0.1 -p $port -k $folder" ;;
    stop) postgres pg_ctl stop -m immediate ;;
    freeze) signal STOP ;;
    thaw) signal CONT ;;
  esac
}
trap 'control thaw || true; control stop || true; rm -rf "$folder"' EXIT
printf '%s\n' '#!/usr/bin/env bash' "$(declare -p bin folder port owner)" "$(declare -f postgres signal control)" 'control "$1"' >"$folder/control"
chmod +x "$folder/control"

postgres initdb --auth trust --username sealine --encoding UTF8 --locale C.UTF-8 --no-sync
control start
SEALINE_TEST_DATABASE_URL="postgres://sealine@127.0.0.1:$port/postgres" SEALINE_TEST_POSTGRES_CONTROL="$folder/control" "$@"
