# shellcheck shell=bash
# What the package checks share: a folder outside the checkout, and the test of the example.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$checkout/examples/potential" "$scratch/source"

# check_example CUTCP [CMAKE_OPTION]... builds the example, and requires from it the very map that
# the program CUTCP has verified.
check_example() {
  cmake -S "$scratch/source" -B "$scratch/build" "${@:2}"
  cmake --build "$scratch/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  (
    cd "$scratch" || exit
    "$1" generate water:16 -o water.pqr
    "$1" map water.pqr --no-periodic --verify -o expected.npy
    build/potential water.pqr example.npy
    cmp expected.npy example.npy
  )
}
