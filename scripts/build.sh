#!/bin/bash
# Builds `extension` (staged in build/stage, with the standard library's checks of bounds),
# `release` (the same without them, for benchmarks), `unit` (build/unit/unit_tests), `program`
# (build/metagraph), `java` (the Java client's tests, in build/java), `janusgraph` (the storage
# back end and its tests, in build/janusgraph), `broker` (Kafka, in build/broker), `faults` (a
# module for test servers, staged too) or `fuzz` (build/fuzz/fuzzer).
set -euo pipefail
cd -P "$(dirname "$0")/.."
exec >&2
source scripts/compiler-settings.sh
unset MAKEFLAGS MAKELEVEL
umask 022 # The server may run as another user.

fetch_jars() { # POM FOLDER
  cmp -s "$1" "$2/pom.xml" && return
  rm -rf "$2"
  mvn --batch-mode --quiet --file "$1" dependency:copy-dependencies -DoutputDirectory="$PWD/$2/lib"
  cp "$1" "$2/"
}

compile_java() { # FOLDER SOURCE...
  local sums
  sums=$(javac --version; cat "$1/pom.xml" "${@:2}" | sha256sum)
  cmp -s - "$1/sums" <<< "$sums" && return
  rm -rf "$1"/{classes,sums}
  # -path: the manifests of some libraries name jars that they do not need.
  javac -Xlint:all,-path -Werror -encoding UTF-8 -cp "$1/lib/*" -d "$1/classes" "${@:2}"
  echo "$sums" > "$1/sums"
}

stage_extension() { # NAME FLAGS; sets `folder`
  pg_config=$(realpath -s "$(command -v "${PG_CONFIG:-pg_config}")")
  folder=build/$1-$("$pg_config" --version | grep -oP '^PostgreSQL \K\d+')
  mkdir -p "$folder"
  make -s -j"$(nproc)" -C "$folder" -f ../../Makefile install DESTDIR=../stage \
    PG_CONFIG="$pg_config" CC="${CC:-gcc}" CXX="ccache ${CXX:-g++}" EXTRA_CXXFLAGS="$2"
}

echo "Building: $1"
case $1 in
  extension) stage_extension extension "$extension_flags" ;;
  release) stage_extension release "$release_flags" ;;
  unit)
    stage_extension extension "$extension_flags"
    cmake -S . -B build/unit -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug \
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DMETAGRAPH_OBJECTS="$PWD/$folder" > /dev/null
    ninja -C build/unit -j"$(nproc)"
    ;;
  program)
    [[ -e build/program/build.ninja ]] ||
      cmake -S src/cli -B build/program -G Ninja --log-level=WARNING -DCMAKE_CXX_FLAGS="$program_flags" \
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD/build"
    ninja -C build/program -j"$(nproc)"
    ;;
  java)
    fetch_jars test/clients/java/pom.xml build/java
    compile_java build/java test/clients/java/*.java
    ;;
  janusgraph)
    fetch_jars clients/janusgraph/pom.xml build/janusgraph
    JDK_JAVAC_OPTIONS="--release 11 -proc:none" \
      compile_java build/janusgraph clients/janusgraph/*/metagraph/janusgraph/*.java
    ;;
  faults)
    pg_config=${PG_CONFIG:-pg_config}
    ccache "${CXX:-g++}" -std=c++20 -Wall -Werror -O1 -fPIC -Iinclude -c test/faults/faults.cpp \
      -isystem "$("$pg_config" --includedir-server)" -isystem "$("$pg_config" --includedir)" \
      -o build/faults.o
    "${CXX:-g++}" -shared build/faults.o -o "build/stage$("$pg_config" --pkglibdir)/faults.so"
    ;;
  fuzz)
    compiler=$(command -v clang++-22 || command -v clang++)
    [[ -e build/fuzz/build.ninja ]] ||
      cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DMETAGRAPH_FUZZ=ON \
        -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
    ninja -C build/fuzz -j"$(nproc)" fuzzer
    ;;
  broker) fetch_jars test/broker/pom.xml build/broker ;;
  *) echo "usage: $0 extension|release|unit|program|java|janusgraph|broker|faults|fuzz"; exit 2 ;;
esac
