#!/bin/sh
# Installs the Debian or Ubuntu packages that the build lacks, or prints the command that would.
# It looks for the things themselves, so those installed in other ways count too.
set -eu

missing=""

need_header() {
  if ! echo "#include <$1>" | ${CXX:-c++} -x c++ -std=c++20 -E - >/dev/null 2>&1; then
    missing="$missing $2"
  fi
}

command -v "${CXX:-c++}" >/dev/null || missing="$missing g++"
command -v cmake >/dev/null || missing="$missing cmake"
# With a prefix of the user's own, CMake may find what the compiler alone does not.
if [ -z "${CMAKE_PREFIX_PATH:-}" ]; then
  need_header png.h libpng-dev
  need_header zlib.h zlib1g-dev
  need_header jpeglib.h libjpeg-dev
  need_header CLI/Version.hpp libcli11-dev
  need_header doctest/doctest.h doctest-dev
fi
[ -n "$missing" ] || exit 0

install="apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y$missing"
if command -v apt-get >/dev/null; then
  if [ "$(id -u)" = 0 ]; then
    sh -c "$install" && exit 0
  elif sudo -n true 2>/dev/null; then
    sudo -n sh -c "$install" && exit 0
  fi
fi
echo "pskel needs more packages. On Debian or Ubuntu, run:" >&2
echo "  sudo sh -c 'apt-get update && apt-get install -y$missing'" >&2
exit 1
