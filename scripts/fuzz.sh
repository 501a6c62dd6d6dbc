#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS]
#
# Fuzzes the readers of topologies, structures, trajectories and points under AddressSanitizer and
# UndefinedBehaviorSanitizer, each format for that long; by default 120 seconds. An input that fails
# is left in the build's folder fuzz/.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"

seconds=${1:-120}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  usage
  [[ $seconds == --help ]]
  exit
fi

folder=$builds/fuzz
prepare "${test_packages[@]}" clang libclang-rt-dev
CC=clang CXX=clang++ configure release "$folder" -DCUTCP_FUZZ=ON -DCUTCP_NETCDF=OFF \
  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
    -fsanitize=fuzzer-no-link,address,undefined"
build "$folder" fuzz_readers

for format in pqr tpr psf prmtop mol2 pdb gro rst7 dcd xtc trr nc csv; do
  say "Fuzzing .$format"
  corpus=$folder/corpus/$format
  mkdir -p "$corpus"
  cp "$root"/tests/formats/samples/*."$format" "$corpus"
  CUTCP_FUZZ_FORMAT=$format "$folder/tests/formats/fuzz_readers" -max_total_time="$seconds" \
    -max_len=9000 -timeout=10 -malloc_limit_mb=64 -verbosity=0 -print_final_stats=1 \
    -artifact_prefix="$folder/$format-" "$corpus"
done
