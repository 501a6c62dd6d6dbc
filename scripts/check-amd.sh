#!/usr/bin/env bash
# Usage: scripts/check-amd.sh
#
# Compiles the GPU kernels for AMD's gfx90a (64 lanes) and gfx1030 (32 lanes), as the solver would
# set them up there. Fails if one spills registers, uses scratch memory or overfills local memory.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"

local_memory_bytes=65536
programs=$builds/amd

# compile PROGRAM.cl TARGET ASSEMBLY
compile() {
  local options
  read -ra options <"${1%.cl}.options"
  clang-15 -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu="$2" -O3 -S \
    --rocm-device-lib-path="$device_libraries" "${options[@]}" "$1" -o "$3"
}

# figure ASSEMBLY KEY prints the largest such number in the metadata of the program's kernels.
figure() {
  local value
  value=$(sed -n "s/^ *\.$2: *//p" "$1" | sort -n | tail -1)
  [[ $value =~ ^[0-9]+$ ]] || die "$1 gives no number for $2"
  echo "$value"
}

row() {
  printf '%-19s %-8s %6s %6s %7s %8s %6s  %s\n' "$@"
}

require_packages clang-15 rocm-device-libs
device_libraries=$(dirname "$(dpkg-query --listfiles rocm-device-libs | grep '/ocml\.bc$')")
build_release write_amd_programs
rm -rf "$programs"
mkdir "$programs"
"$builds/tests/amd/write_amd_programs" "$programs"

status=0
row program target vector scalar spills scratch local ""
for program in "$programs"/*.cl; do
  for target in gfx90a gfx1030; do
    assembly=${program%.cl}-$target.s
    compile "$program" "$target" "$assembly"
    vector=$(figure "$assembly" vgpr_count)
    scalar=$(figure "$assembly" sgpr_count)
    vector_spills=$(figure "$assembly" vgpr_spill_count)
    scalar_spills=$(figure "$assembly" sgpr_spill_count)
    scratch=$(figure "$assembly" private_segment_fixed_size)
    local_bytes=$(figure "$assembly" group_segment_fixed_size)

    spills=$((vector_spills + scalar_spills))
    verdict=fits
    if ((spills > 0 || scratch > 0 || local_bytes > local_memory_bytes)); then
      verdict="DOES NOT FIT" status=1
    fi
    row "$(basename "$program" .cl)" "$target" "$vector" "$scalar" "$spills" "$scratch" \
      "$local_bytes" "$verdict"
  done
done
exit "$status"
