#!/usr/bin/env bash
# Usage: scripts/check-release.sh [STEP]...
#
# The checks that are too slow for CI; by default all of them:
#
#   slow            the tests that CI leaves out
#   sanitize        the host tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   find-package    the example, built against an installed cutcp
#   fetch-content   the example, built with a cutcp that CMake clones from this checkout
#   deb             the .deb, installed and run in a bare Debian tree (takes root)
#   archive         the archive in a bare Debian tree, without a driver and with one (takes root)
#   wheel           the wheel in a bare Debian tree (takes root), and the manual's examples on it
#   reframe         the ReFrame test, on the archive
#   workflow        actionlint on the workflow for GitHub Actions
#   no-unity        a build in which each file is compiled by itself
#   readme          scripts/run.sh and scripts/test.sh in a bare Debian 12 tree (takes root)
#   clang           a build with clang and warnings as errors, and its tests
#   conda           a build in the environment of environment.yml, and its tests
#   threads         the solver, the jobs and their threads under ThreadSanitizer
#   runtimes        scripts/test-runtimes.sh
#   gpus            scripts/check-gpus.sh
#   systems         scripts/check-systems.sh
#   trajectories    scripts/check-trajectories.sh
#   fuzz            scripts/fuzz.sh
#
# fetch-content and readme see only what is committed.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"
# shellcheck source=scripts/lib/bare-system.sh
source "$root/scripts/lib/bare-system.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"

packages=$builds/packages

step_slow() {
  "$root/scripts/test.sh" release --label-regex slow
}

step_sanitize() {
  "$root/scripts/test.sh" sanitize
}

step_find_package() {
  build_release all
  ctest --test-dir "$builds" --tests-regex '^find_package$' --no-tests=error --output-on-failure
}

step_fetch_content() {
  require_packages git
  build_release cutcp_program
  "$root/tests/package/fetch-content.sh" "$builds"
}

step_deb() {
  local system release
  read -r system release < <(sh -c '. /etc/os-release; echo "$ID $VERSION_CODENAME"')
  [[ $system == debian ]] || skip "The .deb suits the system that built it, and this is not Debian"
  "$root/scripts/package.sh" deb
  make_bare_system "$release"
  as_root cp "$packages"/*.deb "$tree/cutcp.deb"
  in_bare_system 'apt-get update -qq
    apt-get install -qq --yes --no-install-recommends /cutcp.deb >/dev/null
    cutcp --version
    cutcp map water:30 --verify -o /tmp/water.dx'
}

step_archive() {
  local intel
  "$root/scripts/package.sh" archive
  make_bare_system bookworm
  as_root tar -xf "$packages"/cutcp-*.tar.gz --strip-components=1 -C "$tree/usr/local"
  require_packages binutils
  objdump -T "$tree/usr/local/bin/cutcp" | grep -o 'GLIBC[A-Z]*_[0-9.]*' | sort -uV | tail -n 1 |
    grep -Ex 'GLIBC_2\.(1?[0-9]|2[0-8])'
  # shellcheck disable=SC2016  # the inner shell expands it
  in_bare_system 'PATH=$PATH:/usr/local/bin
    cutcp map water:12 --kernel reference -o /tmp/water.dx
    cutcp devices 2>&1 | grep "libOpenCL.so.1, is missing"
    apt-get update -qq
    apt-get install -qq --yes --no-install-recommends ocl-icd-libopencl1 >/dev/null
    cutcp devices 2>&1 | grep "no OpenCL platform found"
    apt-get install -qq --yes --no-install-recommends pocl-opencl-icd >/dev/null
    cutcp map water:30 --verify -o /tmp/water.png
    cutcp bench --smoke'
  # This driver needs a newer C++ library than the system has.
  intel=$(conda_prefix intel intel-opencl-rt)
  OCL_ICD_VENDORS=$intel/etc/OpenCL/vendors/ "$tree/usr/local/bin/cutcp" bench --smoke |
    grep "Intel"
}

step_reframe() {
  local python work
  python=$(python_with reframe reframe-hpc)
  "$root/scripts/package.sh" archive
  work=$(mktemp -d)
  tar -xf "$packages"/cutcp-*.tar.gz --strip-components=1 -C "$work"
  (cd "$work" && PATH=$work/bin:$PATH "${python%/*}/reframe" --run --performance-report \
    --checkpath "$root/integrations/reframe" --setvar workload=water:20)
}

step_workflow() {
  "$(conda_prefix actionlint actionlint)/bin/actionlint" "$root"/.github/workflows/*.yml
}

step_no_unity() {
  prepare "${test_packages[@]}"
  configure strict "$builds/no-unity" -DCMAKE_UNITY_BUILD=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0
  build "$builds/no-unity" all
}

step_wheel() {
  local python
  "$root/scripts/package.sh" wheel
  python=$(examples_python)
  "$python" -m pip install --quiet --force-reinstall --no-deps --no-index \
    --find-links "$packages" cutcp
  (cd "$(mktemp -d)" && "$python" -B "$root/tests/python/manual.py" "$root/docs/python.md")

  make_bare_system bookworm
  as_root "$python" -m pip install --quiet --target "$tree/site" --python-version 3.11 \
    --only-binary :all: "$packages"/*cp311*.whl
  in_bare_system 'apt-get update -qq
    apt-get install -qq --yes --no-install-recommends python3 pocl-opencl-icd \
      ocl-icd-libopencl1 >/dev/null
    export PYTHONPATH=/site
    python3 -m cutcp map water:30 --verify -o /tmp/water.png
    python3 -c "import cutcp; assert cutcp.bench(\"water:12\")[\"results\"][0][\"verified\"]"'
}

step_readme() {
  require_packages git
  make_bare_system bookworm
  git -C "$root" archive --prefix=cutcp/ HEAD | as_root tar -x -C "$tree"
  in_bare_system 'cd /cutcp; scripts/run.sh; scripts/test.sh'
}

step_clang() {
  require_packages clang
  CC=clang CXX=clang++ CUTCP_BUILD_DIR=$builds/clang "$root/scripts/test.sh" strict
}

step_conda() {
  local conda prefix=$cache/environment
  conda=$(conda_program) || skip "There is no micromamba or conda"
  rm -rf "$prefix" "$builds/conda"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$conda" env create --quiet --prefix "$prefix" --file "$root/environment.yml"
  CUTCP_BUILD_DIR=$builds/conda "$conda" run --prefix "$prefix" "$root/scripts/test.sh" strict
}

# PoCL is not built for the sanitizer, which therefore cannot see how its threads take turns.
step_threads() {
  local folder=$builds/threads
  prepare "${test_packages[@]}"
  configure release "$folder" -DCUTCP_TESTS=ON -DCUTCP_MPI=OFF \
    -DCMAKE_CXX_FLAGS_RELEASE="-w -O1 -g1 -fsanitize=thread"
  build "$folder" test_support test_solver test_jobs
  # The process that reads NetCDF-4 starts a thread after its fork.
  export TSAN_OPTIONS="die_after_fork=0 halt_on_error=1 ignore_noninstrumented_modules=1"
  # Intel's driver for GPUs does not load under the sanitizer.
  export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
  for program in support solver jobs; do
    POCL_DEVICES="pthread pthread" "$folder/tests/test_$program" --gtest_brief=1
  done
}

step_runtimes() {
  "$root/scripts/test-runtimes.sh"
}

step_gpus() {
  "$root/scripts/check-gpus.sh"
}

step_systems() {
  "$root/scripts/check-systems.sh"
}

step_trajectories() {
  "$root/scripts/check-trajectories.sh"
}

step_fuzz() {
  "$root/scripts/fuzz.sh"
}

run_steps "slow sanitize find-package fetch-content deb archive wheel reframe workflow no-unity \
  readme clang conda threads runtimes gpus systems trajectories fuzz" "$@"
