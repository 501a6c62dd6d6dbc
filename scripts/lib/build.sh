# shellcheck shell=bash
# Configuring and building.
# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# prepare DEBIAN_NAME... gets those packages, unless a conda environment has them.
prepare() {
  if in_conda_environment; then
    say "Using the conda environment $CONDA_PREFIX"
    return
  fi
  require_packages "$@"
}

# configure PRESET FOLDER [CMAKE_OPTION]...
configure() {
  cmake -S "$root" --preset "$1" -B "$2" "${@:3}" >&2
}

# build FOLDER TARGET...
build() {
  cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || sysctl -n hw.ncpu)}" --target "${@:2}" >&2
}

# build_release TARGET... builds them in the folder that scripts/test.sh uses.
build_release() {
  prepare "${test_packages[@]}"
  configure release "$builds" -DCUTCP_TESTS=ON
  build "$builds" "$@"
}
