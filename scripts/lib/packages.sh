# shellcheck shell=bash
# Getting what is missing, from Debian or Ubuntu and from conda-forge.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build_packages=(
  g++ cmake ninja-build libcxxopts-dev libfmt-dev nlohmann-json3-dev libfast-float-dev
  zlib1g-dev libpng-dev libnetcdf-dev ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
)
# shellcheck disable=SC2034  # read by the scripts that source this file
test_packages=(
  "${build_packages[@]}" libgtest-dev libgmock-dev libopenmpi-dev openmpi-bin oclgrind
  python3-numpy python3-scipy python3-griddataformats python3-mrcfile python3-ase
  python3-jsonschema groff-base zsh
)

homebrew_packages=(
  cmake ninja cxxopts fmt nlohmann-json fast_float libpng netcdf opencl-headers
  opencl-clhpp-headers googletest
)

# Whether an environment made from environment.yml is active.
in_conda_environment() {
  [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/cxxopts.hpp &&
    -e $CONDA_PREFIX/include/CL/opencl.hpp ]]
}

# require_packages DEBIAN_NAME...
require_packages() {
  if [[ $(uname) == Darwin ]]; then
    say "On macOS nothing is installed. This gets what is needed:"
    echo "      brew install ${homebrew_packages[*]}" >&2
    # Homebrew keeps these two out of its usual folders.
    CMAKE_PREFIX_PATH+=:$(brew --prefix opencl-headers):$(brew --prefix opencl-clhpp-headers)
    export CMAKE_PREFIX_PATH
    return
  fi
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "This is not Debian or Ubuntu, so nothing is installed. Their names for what is needed:"
    printf '      %s\n' "$@" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    # shellcheck disable=SC2016  # the field is dpkg-query's to expand
    if [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$package" 2>&1) != \
      *" installed"* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    die "that takes root, and there is no sudo. Without root, use environment.yml:" \
      "see docs/installing.md"
  fi
  # One unreachable source fails the update, though the others may have all that is needed.
  as_root apt-get update -qq >&2 || say "apt-get update failed; trying the lists at hand"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# Prints the path of micromamba, mamba or conda; fails if there is none.
conda_program() {
  type -P micromamba || type -P mamba || type -P conda
}

# conda_prefix NAME SPECIFICATION... prints the cache's folder NAME, which holds these packages.
conda_prefix() {
  local prefix=$cache/$1 conda
  shift
  if [[ ! -e $prefix/.complete || $(<"$prefix/.complete") != "$*" ]]; then
    conda=$(conda_program) || return
    say "Installing from conda-forge into $prefix: $*"
    rm -rf "$prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "$@" >&2 || return
    echo "$*" >"$prefix/.complete"
  fi
  echo "$prefix"
}
