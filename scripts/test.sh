#!/usr/bin/env bash
# Usage: scripts/test.sh [release|strict|sanitize] [CTEST_OPTION]...
#
# Installs what is missing, builds that preset (by default release) and runs its tests.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"

preset=release
if [[ $# -gt 0 && $1 != -* ]]; then
  preset=$1
  shift
elif [[ ${1:-} == --help ]]; then
  usage
  exit
fi

target=all
case $preset in
  release) folder=$builds ;;
  strict) folder=$builds/strict ;;
  sanitize)
    folder=$builds/sanitize target=host_tests
    # OpenCL drivers leak, and are not built for the sanitizers.
    set -- --label-regex host "$@"
    ;;
  *) die "there is no preset '$preset': choose release, strict or sanitize" ;;
esac

prepare "${test_packages[@]}"
configure "$preset" "$folder" -DCUTCP_TESTS=ON
build "$folder" "$target"
# A CPU device uses every core, but compiles kernels on one: a second test fills those gaps.
exec ctest --test-dir "$folder" --parallel "${CTEST_PARALLEL_LEVEL:-2}" --output-on-failure \
  --no-tests=error "$@"
