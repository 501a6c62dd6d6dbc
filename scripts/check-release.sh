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
#   tarball         the tarball, unpacked and run
#   wheel           the wheel in a bare Debian tree (takes root), and the manual's examples on it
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

step_tarball() {
  "$root/scripts/package.sh" tarball
  cd "$packages"
  tar -xf cutcp-*.tar.gz --strip-components=1
  bin/cutcp map water:30 --verify -o water.dx
}

step_wheel() {
  local release python
  release=$(sh -c '. /etc/os-release; echo "$VERSION_CODENAME"')
  "$root/scripts/package.sh" wheel
  python=$(examples_python)
  "$python" -m pip install --quiet --force-reinstall --no-deps "$packages"/*.whl
  (cd "$(mktemp -d)" && "$python" -B "$root/tests/python/manual.py" "$root/docs/python.md")

  make_bare_system "$release"
  as_root "$python" -m pip install --quiet --target "$tree/site" "$packages"/*.whl
  in_bare_system 'apt-get update -qq
    apt-get install -qq --yes --no-install-recommends python3 pocl-opencl-icd >/dev/null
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

run_steps "slow sanitize find-package fetch-content deb tarball wheel readme clang conda threads \
  runtimes gpus systems trajectories fuzz" "$@"
