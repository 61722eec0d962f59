#!/bin/bash
# Fills a new private server with the demo, and serves the web app on it. `stop` ends the gateway.
set -euo pipefail
cd "$(dirname "$0")/.."
name=${2:-demo}
log=build/$name-gateway.log
pid_file=build/$name-gateway.pid

stop_gateway() {
  local pid
  # A stale file may name a process that is not ours.
  if pid=$(cat "$pid_file" 2> /dev/null) && [[ /proc/$pid/fd/2 -ef "$log" ]]; then
    kill "$pid"
    tail --pid="$pid" -s 0.1 -f /dev/null
  fi
  rm -f "$pid_file"
}

start_gateway() { # PORT; sets `address`, or fails if the port is taken
  : > "$log"
  setsid build/metagraph serve --db "$dsn" --listen "127.0.0.1:$1" < /dev/null &>> "$log" &
  echo $! > "$pid_file"
  until address=$(grep -oP 'listening on \K\S+' "$log"); do
    kill -0 $! 2> /dev/null || return
    sleep 0.05
  done
}

start() {
  local password
  password=$(head -c 12 /dev/urandom | basenc --base64url)
  scripts/server.sh remove "$name"
  scripts/server.sh start "$name"
  dsn="$(scripts/server.sh dsn "$name") dbname=shop"
  sed -i '1i local all steward scram-sha-256' "build/servers/$name/data/pg_hba.conf"
  scripts/server.sh psql "$name" -X -v ON_ERROR_STOP=1 -P pager=off -f demo/demo.sql -f - <<- SQL
		\set ECHO none
		\o /dev/null
		CREATE ROLE steward LOGIN PASSWORD '$password';
		SELECT metagraph.grant_tenant(name, 'steward', 'admin') FROM metagraph.tenants;
		SELECT pg_reload_conf();
	SQL
  start_gateway "$1" || start_gateway 0 || { cat "$log"; exit 1; }
  cat <<- TEXT

		The demo is running, until \`make stop\`.

		  psql      $("${PG_CONFIG:-pg_config}" --bindir)/psql "$dsn"
		  Web app   $address/
		  User      steward
		  Password  $password
	TEXT
}

case ${1:-} in
  start) stop_gateway; start "${3:-21000}" ;;
  stop) stop_gateway ;;
  *) echo "usage: $0 start [NAME [PORT]] | stop [NAME]" >&2; exit 2 ;;
esac
