# shellcheck shell=bash disable=SC2034
# Sourced at the root of a checkout by whatever compiles there and wants ccache's objects.

# Keeps the checkout's path out of ccache's keys, so that all checkouts share their objects.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
# Or it would not keep a precompiled header, which differs each time that it is made.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

release_flags="-Werror -g1"
extension_flags="$release_flags -D_GLIBCXX_ASSERTIONS"
program_flags="-O1 -Werror"
