#!/usr/bin/env bash
# Usage: scripts/package.sh [archive|wheel|deb|zip|macos]...
#
# Makes those packages, by default all that this system can, in build/packages:
#
#   archive   the program, for any x86-64 Linux from glibc 2.28 on
#   wheel     the Python package for the same systems: one for Python 3.11, one for all later ones
#   deb       the installed tree with the library, for the release of the system that builds it
#   zip       the installed tree for 64-bit Windows, built with MinGW on Debian
#   macos     the installed tree, built on macOS with Homebrew's libraries
set -euo pipefail
# shellcheck source=scripts/lib/cross.sh
source "$(dirname "$0")/lib/cross.sh"
# shellcheck source=scripts/lib/portable.sh
source "$root/scripts/lib/portable.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"

packages=$builds/packages
mkdir -p "$packages"

# pack FOLDER GENERATOR EXTENSION
pack() {
  rm -f "$packages"/*."$3"
  cpack --config "$1/CPackConfig.cmake" -G "$2" -B "$packages"
}

step_deb() {
  require_packages dpkg-dev file
  build_release all
  pack "$builds" DEB deb
}

step_archive() {
  use_portable_tools
  configure release "$builds/portable/archive" "${portable_options[@]}"
  build "$builds/portable/archive" all
  pack "$builds/portable/archive" TGZ tar.gz
}

step_wheel() {
  local auditor python version plain=$builds/portable/wheels
  auditor=$(python_with wheel auditwheel)
  use_portable_tools
  rm -rf "$plain" "$packages"/*.whl
  for version in 3.11 3.12; do
    python=$(conda_prefix "python-$version" "python=$version" pip)/bin/python
    CMAKE_ARGS="${portable_options[*]}" "$python" -m pip wheel --no-deps --wheel-dir "$plain" \
      --config-settings=build-dir="$builds/portable/$version" "$root"
  done
  "$auditor" -m auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$packages" \
    "$plain"/*.whl
}

step_macos() {
  [[ $(uname) == Darwin ]] || skip "This is not macOS"
  prepare "${build_packages[@]}"
  configure release "$builds" -DCUTCP_{MPI,TESTS}=OFF
  build "$builds" all
  pack "$builds" TGZ tar.gz
}

step_zip() {
  build_for_windows cutcp_program
  pack "$builds/windows" ZIP zip
}

run_steps "archive wheel deb zip macos" "$@"
