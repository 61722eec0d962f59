#!/bin/bash
# `start` fills a new private server with the demo and serves the web app on it; `stop` ends that.
set -euo pipefail
cd "$(dirname "$0")/.."
log=build/demo-gateway.log
pid_file=build/demo-gateway.pid

stop_gateway() {
  local pid
  # A stale file may name a process that is not ours.
  if pid=$(cat $pid_file 2> /dev/null) && [[ /proc/$pid/fd/2 -ef $log ]]; then
    kill "$pid"
    tail --pid="$pid" -s 0.1 -f /dev/null
  fi
  rm -f $pid_file
}

start_gateway() { # PORT; sets `address`, or fails if the port is taken
  : > $log
  setsid build/metagraph serve --db "$dsn" --listen "127.0.0.1:$1" < /dev/null &>> $log &
  echo $! > $pid_file
  until address=$(grep -oP 'listening on \K\S+' $log); do
    kill -0 $! 2> /dev/null || return
    sleep 0.05
  done
}

start() {
  local password
  password=$(head -c 12 /dev/urandom | basenc --base64url)
  scripts/server.sh remove demo
  scripts/server.sh start demo
  dsn="$(scripts/server.sh dsn demo) dbname=shop"
  sed -i '1i local all steward scram-sha-256' build/servers/demo/data/pg_hba.conf
  scripts/server.sh psql demo -X -v ON_ERROR_STOP=1 -P pager=off -f demo/demo.sql -f - <<- SQL
		\set ECHO none
		\o /dev/null
		CREATE ROLE steward LOGIN PASSWORD '$password';
		SELECT metagraph.grant_tenant(name, 'steward', 'admin') FROM metagraph.tenants;
		SELECT pg_reload_conf();
	SQL
  start_gateway 21000 || start_gateway 0 || { cat $log; exit 1; }
  cat <<- TEXT

		The demo is running, until \`make stop\`.

		  psql      $("${PG_CONFIG:-pg_config}" --bindir)/psql "$dsn"
		  Web app   $address/
		  User      steward
		  Password  $password
	TEXT
}

stop_gateway
case ${1:-} in
  start) start ;;
  stop) ;;
  *) echo "usage: $0 start|stop" >&2; exit 2 ;;
esac
