#!/usr/bin/env bash
# Usage: scripts/test-runtimes.sh [pocl|small-groups|pocl7|intel|rusticl|nvidia]...
#
# Installs those OpenCL runtimes, by default all, and runs the tests of the kernels on each one alone.
# NVIDIA's comes with its driver and is never installed. The closing table shows what did not run.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"

system_drivers=/etc/OpenCL/vendors

# test_driver ICD_FILE [VARIABLE=VALUE]...
test_driver() {
  [[ -e $1 ]] || skip "There is no $1"
  build_release test_kernels test_full_range test_points test_pb
  require_packages clinfo

  # Both the ocl-icd loader and Khronos's take a folder of drivers.
  local only=$builds/one-driver devices program
  rm -rf "$only"
  mkdir "$only"
  cp "$1" "$only"
  local on_driver=(env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$only/" "${@:2}")

  devices=$("${on_driver[@]}" clinfo --list)
  echo "$devices"
  [[ $devices == *"Device #"* ]] || skip "$1 offers no device here"
  for program in kernels full_range points pb; do
    "${on_driver[@]}" "$builds/tests/test_$program" --gtest_brief=1
  done
}

# test_conda_driver NAME SPECIFICATION
test_conda_driver() {
  conda_program >/dev/null || skip "$2 comes from conda-forge, which takes micromamba or conda"
  local prefix
  prefix=$(conda_prefix "$@")
  # These drivers need conda's C++ library, which is newer than the system's, and its linker.
  test_driver "$prefix"/etc/OpenCL/vendors/*.icd \
    LD_PRELOAD="$prefix/lib/libstdc++.so.6" PATH="$prefix/bin:$PATH"
}

step_pocl() {
  require_packages pocl-opencl-icd
  test_driver "$system_drivers/pocl.icd"
}

step_small_groups() {
  require_packages pocl-opencl-icd
  test_driver "$system_drivers/pocl.icd" POCL_MAX_WORK_GROUP_SIZE=16
}

step_pocl7() {
  test_conda_driver pocl7 pocl-cpu=7
}

step_intel() {
  [[ $(uname -m) == x86_64 ]] || skip "Intel's runtime is for x86-64 only"
  test_conda_driver intel intel-opencl-rt
}

step_rusticl() {
  require_packages mesa-opencl-icd
  test_driver "$system_drivers/rusticl.icd" RUSTICL_ENABLE=llvmpipe
}

step_nvidia() {
  test_driver "$system_drivers/nvidia.icd"
}

run_steps "pocl small-groups pocl7 intel rusticl nvidia" "$@"
