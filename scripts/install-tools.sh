#!/bin/bash
# Installs what is missing of the given groups of tools: server, unit, program, java, lint, runner,
# python, pooler, browser, package, units, drills.
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2
pg_config=${PG_CONFIG:-pg_config}
missing=()

fail() { echo "$*"; exit 1; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

need_programs() {
  for name; do command -v "$name" > /dev/null || missing+=("$name"); done
}

need_header() { # HEADER PACKAGE
  [[ -e /usr/include/$1 || -e /usr/local/include/$1 ]] || missing+=("$2")
}

need_compiler() {
  need_programs g++ gcc ccache
  need_header nlohmann/json.hpp nlohmann-json3-dev
}

need_cmake() {
  need_compiler
  need_programs cmake
  command -v ninja > /dev/null || missing+=(ninja-build)
}

need_postgres() {
  local major
  if major=$("$pg_config" --version 2> /dev/null | grep -oP '^PostgreSQL \K\d+'); then
    [[ -x $("$pg_config" --bindir)/initdb ]] || missing+=("postgresql-$major")
    [[ -e $("$pg_config" --includedir-server)/postgres.h ]] ||
      missing+=("postgresql-server-dev-$major")
  elif [[ $pg_config == pg_config ]]; then
    missing+=(postgresql postgresql-server-dev-all)
  else
    fail "PG_CONFIG is $pg_config, which is not a working pg_config."
  fi
}

install_packages() (
  echo "Installing with apt: $*"
  command -v apt-get > /dev/null || fail "This system has no apt: install their equivalents."
  as_root true || fail "That needs root or sudo. Have root run: apt-get install $*"
  if [[ $* =~ postgresql(-[0-9]+)?( |$) ]]; then
    # The server's package would create and start a cluster called "main".
    setting=/etc/postgresql-common/createcluster.d/metagraph.conf
    cleanup="as_root rm -f $setting"
    [[ -d ${setting%/*} ]] || cleanup+="; as_root rmdir --ignore-fail-on-non-empty ${setting%/*}"
    # shellcheck disable=SC2064
    trap "$cleanup" EXIT
    echo 'create_main_cluster = false' | as_root install -D -m 644 /dev/stdin $setting
  fi
  as_root apt-get update -qq || echo "Going on with the package lists at hand."
  # It is faster than older versions: see tidy.py.
  if apt-cache show clang-tidy-22 &> /dev/null; then set -- "${@/#clang-tidy/clang-tidy-22}"; fi
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
)

install_python_tools() {
  echo "Installing into build/venv: $(grep -v '^#' scripts/requirements.txt | xargs)"
  python3 -m venv --clear build/venv
  build/venv/bin/python -m pip install -q --disable-pip-version-check -r scripts/requirements.txt
  cp scripts/requirements.txt build/venv/
}

venv_is_stale=false
for group; do
  case $group in
    server) need_compiler; need_postgres ;;
    unit)
      need_cmake
      need_header gtest/gtest.h libgtest-dev
      need_header gmock/gmock.h libgmock-dev
      ;;
    program)
      need_cmake
      need_programs pkg-config npm
      need_header pqxx/pqxx libpqxx-dev
      need_header postgresql/libpq-fe.h libpq-dev
      need_header CLI/CLI.hpp libcli11-dev
      need_header microhttpd.h libmicrohttpd-dev
      need_header openssl/evp.h libssl-dev
      need_header prometheus/registry.h prometheus-cpp-dev
      need_header spdlog/spdlog.h libspdlog-dev
      need_header csv.h libcsv-dev
      need_header expat.h libexpat1-dev
      need_header zip.h libzip-dev
      need_header zlib.h zlib1g-dev
      need_header minizip/zip.h libminizip-dev
      need_header librdkafka/rdkafka.h librdkafka-dev
      ;;
    java)
      command -v javac > /dev/null || missing+=(default-jdk-headless)
      command -v mvn > /dev/null || missing+=(maven)
      ;;
    lint)
      need_programs clang-format shellcheck
      command -v clang-tidy-22 > /dev/null || need_programs clang-tidy
      ;;
    drills)
      # The sanitizers' libraries must be those of the compiler.
      version=
      if command -v clang++-22 > /dev/null; then version=-22; fi
      command -v "clang++$version" > /dev/null || missing+=(clang)
      dpkg -s "libclang-rt$version-dev" &> /dev/null || missing+=("libclang-rt$version-dev")
      ;;
    pooler) PATH=$PATH:/usr/sbin need_programs pgbouncer ;;
    browser) need_programs chromium ;;
    package)
      need_programs git
      command -v dh > /dev/null || missing+=(debhelper)
      ;;
    units) command -v systemd-analyze > /dev/null || missing+=(systemd) ;;
    runner) need_programs python3 ;;
    python)
      cmp -s scripts/requirements.txt build/venv/requirements.txt && continue
      venv_is_stale=true
      python3 -c 'import ensurepip' 2> /dev/null || missing+=(python3-venv)
      ;;
    *) fail "There is no group of tools called $group." ;;
  esac
done

if ((${#missing[@]})); then
  mapfile -t missing < <(printf '%s\n' "${missing[@]}" | sort -u)
  install_packages "${missing[@]}"
fi
if $venv_is_stale; then install_python_tools; fi
