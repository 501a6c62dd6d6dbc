#!/usr/bin/env bash
# Usage: scripts/check-gpus.sh [amd|intel]...
#
# Compiles the GPU kernels and the probes as cutcp would set them up on those makers' GPUs, without
# needing one. Fails if a float32 program spills vector registers, or if the inner loop of `tiled`
# takes over 15% more instructions a pair than on NVIDIA. Nothing is run or timed.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"

# The longer inner loop on the H100, for 32 pairs. docs/devices.md says how to count it.
nvidia_instructions=186
programs=$builds/gpu-programs

write_programs() {
  build_release write_gpu_programs
  rm -rf "$programs"
  "$builds/tests/gpus/write_gpu_programs" "$programs"
  row program target lanes registers spilled "a pair" ""
}

row() {
  printf '%-19s %-8s %5s %9s %7s %6s  %s\n' "$@"
}

# inner_loop ASSEMBLY prints the instructions of the longest stretch from a label to a branch that
# takes 32 roots.
inner_loop() {
  awk '/^[._A-Za-z0-9]+:/ { count = roots = 0; next }
       /^[ \t]*(\/\/|;|\.|$)/ { next }
       { ++count; roots += /v_rsq_f32|math\.rsqt/ }
       /s_cbranch|goto|jmpi/ { if (roots == 32 && count > most) most = count; count = roots = 0 }
       END { if (!most) exit 1; print most }' "$1" || die "$1 has no loop of 32 roots"
}

# largest ASSEMBLY KEY prints the largest number that follows KEY, and fails if there is none.
largest() {
  grep -oP "$2\\K[0-9]+" "$1" | sort -n | tail -1
}

# judge PROGRAM.cl TARGET ASSEMBLY LANES REGISTERS SPILLED_BYTES prints a row, and sets `failed`.
judge() {
  local name verdict=fits instructions per_pair=-
  name=$(basename "$1" .cl)
  if (($6 > 0)); then
    verdict=spills
    [[ $name != *float32 ]] || verdict=SPILLS failed=1
  fi
  if [[ $name == tiled-float32 ]]; then
    instructions=$(inner_loop "$3")
    per_pair=$(awk "BEGIN { printf \"%.2f\", $instructions / 32 }")
    ((100 * instructions <= 115 * nvidia_instructions)) || verdict="TOO LONG" failed=1
  fi
  row "$name" "$2" "$4" "$5" "$6" "$per_pair" "$verdict"
}

step_amd() {
  conda_program >/dev/null || skip "AMD's libraries come from conda-forge: install micromamba"
  local rocm program target options assembly lanes registers scratch failed=0
  rocm=$(conda_prefix rocm rocm-device-libs=6.4 clang=19)
  write_programs
  for program in "$programs"/amd/*.cl; do
    read -ra options <"${program%.cl}.options"
    for target in gfx906 gfx90a gfx942 gfx1030 gfx1100; do
      assembly=${program%.cl}-$target.s
      "$rocm/bin/clang-19" --no-default-config -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa \
        -mcpu="$target" -O3 -S --rocm-device-lib-path="$rocm/lib/amdgcn/bitcode" \
        "${options[@]}" "$program" -o "$assembly"
      lanes=$(largest "$assembly" '\.wavefront_size: +')
      registers=$(largest "$assembly" '\.vgpr_count: +')
      # Scratch memory holds spills, and arrays that did not become registers.
      scratch=$(largest "$assembly" '\.private_segment_fixed_size: +')
      scratch=$((scratch + 4 * $(largest "$assembly" '\.vgpr_spill_count: +')))
      judge "$program" "$target" "$assembly" "$lanes" "$registers" "$scratch"
    done
  done
  ((!failed))
}

step_intel() {
  [[ $(uname -m) == x86_64 ]] || skip "Intel's compiler is for x86-64 only"
  require_packages intel-opencl-icd
  local program target folder assembly lanes registers scratch failed=0
  write_programs
  for program in "$programs"/{dg2,pvc}/*.cl; do
    target=$(basename "$(dirname "$program")") folder=${program%.cl} assembly=${program%.cl}.s
    IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir=$folder ocloc compile -q -file "$program" \
      -device "$target" -options "$(<"$folder.options")" -out_dir "$folder"
    # One file for each kernel, but for the trivial one that clears regions.
    grep -L '^//\.kernel clear_regions' "$folder"/*.asm >"$folder.kernels" || true
    xargs --arg-file="$folder.kernels" cat >"$assembly"
    lanes=$(largest "$folder.kernels" _simd)
    registers=$(largest "$assembly" numGRF=)
    scratch=$(largest "$assembly" '^//\.(spill|private memory) size ') || scratch=0
    judge "$program" "$target" "$assembly" "$lanes" "$registers" "$scratch"
  done
  ((!failed))
}

run_steps "amd intel" "$@"
