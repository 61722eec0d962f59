#!/bin/bash
# Makes the PGXN archive of the last commit, and from that the Debian packages, in build/package.
set -euo pipefail
cd -P "$(dirname "$0")/.."
source scripts/compiler-settings.sh
unset MAKEFLAGS MAKELEVEL
umask 022
fail() { echo "$*" >&2; exit 1; }

[[ -e .git ]] || fail "This is not a git checkout. Put your server's version in place of 15 in
debian/control, and run: dpkg-buildpackage --build=binary --no-sign"
[[ -z $(git status --porcelain) ]] || echo "Leaving out the changes that are not committed." >&2
[[ $("${PG_CONFIG:-pg_config}" --bindir) =~ ^/usr/lib/postgresql/([0-9]+)/bin$ ]] ||
  fail "The packages are for a PostgreSQL that apt installed. Set PG_CONFIG to its pg_config."
major=${BASH_REMATCH[1]}
name=metagraph-$(git show HEAD:debian/changelog | dpkg-parsechangelog --file - --show-field Version)

rm -rf build/package
mkdir -p build/package
git archive --prefix="$name/" --output="build/package/$name.zip" HEAD
git archive --prefix="$name/" HEAD | tar --extract --directory=build/package
(
  cd "build/package/$name"
  sed -i -E "s/(postgresql(-server-dev)?)-15/\1-$major/g" debian/control
  # install-tools.sh has seen to the tools, and also accepts those that did not come from apt.
  PATH=/usr/lib/ccache:$PATH DEB_BUILD_OPTIONS="terse ${DEB_BUILD_OPTIONS:-}" \
    dpkg-buildpackage --build=binary --no-sign --no-check-builddeps --no-pre-clean
)
rm -rf "build/package/$name"
printf '%s\n' "" build/package/*.{zip,deb}
