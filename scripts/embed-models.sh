#!/bin/sh
# Prints the given model files as C++ initializers, one BundledModel each.
set -eu
for file in "$@"; do
  printf 'BundledModel{"%s", R"model(' "$(basename "$file" .json)"
  cat "$file"
  printf ')model"},\n'
done
