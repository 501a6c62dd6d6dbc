#!/usr/bin/env bash
# Usage: scripts/package.sh [deb|tarball|wheel|zip]...
#
# Makes those packages, by default all, in build/packages:
#
#   deb, tarball   the installed tree, for the release of the system that builds it
#   wheel          the Python package with the libraries that it needs, for Linux
#   zip            the installed tree for 64-bit Windows, built with MinGW on Debian
set -euo pipefail
# shellcheck source=scripts/lib/cross.sh
source "$(dirname "$0")/lib/cross.sh"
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

step_tarball() {
  build_release all
  pack "$builds" TGZ tar.gz
}

step_wheel() {
  local python plain=$builds/wheel/plain
  prepare "${build_packages[@]}"
  python=$(python_with wheel auditwheel patchelf)
  rm -rf "$plain" "$packages"/*.whl
  "$python" -m pip wheel --no-deps --wheel-dir "$plain" "$root" \
    --config-settings=build-dir="$builds/wheel"
  PATH=${python%/*}:$PATH "$python" -m auditwheel repair --wheel-dir "$packages" "$plain"/*.whl
}

step_zip() {
  build_for_windows cutcp_program
  pack "$builds/windows" ZIP zip
}

run_steps "deb tarball wheel zip" "$@"
