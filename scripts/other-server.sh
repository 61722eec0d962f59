#!/bin/bash
# Installs conda-forge's PostgreSQL of a major version, builds the extension for it, and prints the
# path of its pg_config.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1:-} =~ ^[0-9]+$ ]] || { echo "usage: $0 MAJOR" >&2; exit 2; }
umask 022

# The server may run as another user, who may be unable to enter build/ or the home folder.
home=/var/tmp/metagraph-$EUID
mkdir -p "$home"
[[ -O $home && ! -L $home ]] || { echo "$home belongs to somebody else." >&2; exit 1; }
prefix=$home/postgresql-$1
if [[ ! -x $prefix/bin/pg_config ]]; then
  command -v micromamba > /dev/null || { echo "Install micromamba first." >&2; exit 1; }
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "postgresql=$1" >&2
fi
# Its headers ask for one that only the older C library of its own build has.
[[ -e $prefix/include/xlocale.h ]] || echo '#include <locale.h>' > "$prefix/include/xlocale.h"

PG_CONFIG=$prefix/bin/pg_config scripts/build.sh extension
# pg_upgrade does not find a staged extension, nor do these servers before version 18.
cp -r --remove-destination "build/stage$prefix/share" "$prefix"
cp --remove-destination "build/stage$prefix/lib/metagraph.so" "$prefix/lib"
echo "$prefix/bin/pg_config"
