#!/bin/bash
# Runs a private PostgreSQL in build/servers/NAME that loads the extension from build/stage.
# PRELOAD may name a library there that replaces functions of the system's.
set -euo pipefail
usage="usage: $0 start NAME [SETTING=VALUE...] | stop NAME [MODE] | remove NAME | dsn NAME
       | psql NAME [ARGUMENT...] | run NAME PROGRAM [ARGUMENT...]"
fail() { echo "$*" >&2; exit 1; }
[[ ${2:-} =~ ^[[:alnum:]_-]+$ ]] || fail "$usage"
action=$1 name=$2
shift 2

cd "$(dirname "$0")/.."
umask 022
pg_config=${PG_CONFIG:-pg_config}
bin=$("$pg_config" --bindir)
home=build/servers/$name
mkdir -p "$home"

# A socket's path is limited to 107 bytes, so it cannot lie in the checkout.
sockets=/tmp/metagraph-$EUID-$(stat -c %d-%i "$home")
port=$(sed -n "s/^port = '\(.*\)'/\1/p" "$home/settings.conf" 2> /dev/null | tail -n 1) || true
dsn="host=$sockets port=${port:-5432} user=postgres"

# PostgreSQL refuses to run as root, and another user may be unable to enter the folders above
# build/. So the server reaches build/ through an inherited descriptor, which needs no privilege.
build=/proc/self/fd/9
data=$build/servers/$name/data
owner=$EUID
if ((EUID == 0)); then owner=$(id -u postgres 2> /dev/null || id -u nobody); fi
as_owner() {
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid "$owner" --regid "$(id -g "$owner")" --clear-groups)
  env -C / "${become[@]}" "$@" 9< build
}

stop() {
  local pid
  # A stale file may name a process that is not ours.
  if pid=$(head -n 1 "$home/data/postmaster.pid" 2> /dev/null) &&
    as_owner test "/proc/$pid/cwd" -ef "$data"; then
    as_owner "$bin/pg_ctl" stop --silent -D "$data" -m "${1:-fast}"
  fi
  rm -rf "$sockets"
}

staged_extension_settings() {
  local libraries known
  libraries=$("$pg_config" --pkglibdir)
  known=$("$bin/postgres" --describe-config)
  if [[ $known == *extension_destdir* ]]; then
    echo "extension_destdir=$build/stage"
  elif cmp -s {build/stage,}"$libraries/metagraph.so"; then
    # It is installed, and a second copy could not be loaded beside that.
    echo "dynamic_library_path=\$libdir:$build/stage$libraries"
    return
  elif [[ $known == *extension_control_path* ]]; then
    echo "extension_control_path=$build/stage$("$pg_config" --sharedir):\$system"
  else
    fail "Only Debian's PostgreSQL, or 18 and later, can load a staged extension. Install it."
  fi
  echo "dynamic_library_path=$build/stage$libraries:\$libdir"
}

start() {
  stop fast
  chmod a+x build build/servers
  chown "$owner" "$home"
  if [[ ! -e $home/data ]]; then
    as_owner "$bin/initdb" -D "$data" -U postgres -A trust -E UTF8 --locale=C.UTF-8 --no-sync \
      > /dev/null
    as_owner sed -i '/^host/s/trust$/scram-sha-256/' "$data/pg_hba.conf" # If a setting opens a port.
    echo "include '$build/servers/$name/settings.conf'" >> "$home/data/postgresql.conf"
  fi
  {
    staged_extension_settings
    printf '%s\n' listen_addresses= port=5432 "unix_socket_directories=$sockets" "$@"
  } | sed "s/'/''/g; s/=\(.*\)/ = '\1'/" > "$home/settings.conf"
  # Whoever reaches the socket is trusted. mkdir fails if someone else made the folder first.
  mkdir -m 700 "$sockets"
  chown "$owner" "$sockets"
  as_owner env ${PRELOAD:+"LD_PRELOAD=$build/stage$("$pg_config" --pkglibdir)/$PRELOAD"} \
    "$bin/pg_ctl" start --silent -D "$data" -l "$build/servers/$name/log" ||
    fail "$(tail "$home/log")"
}

case $action in
  start) start "$@" ;;
  stop) stop "$@" ;;
  remove) stop immediate; rm -rf "$home" ;;
  dsn) echo "$dsn" ;;
  psql) exec "$bin/psql" -d "$dsn" "$@" ;;
  run) as_owner env -C "$build/servers/$name" "$bin/$1" "${@:2}" ;;
  *) fail "$usage" ;;
esac
