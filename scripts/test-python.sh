#!/usr/bin/env bash
# Usage: scripts/test-python.sh [UNITTEST_ARGUMENT]...
#
# Builds the Python package beside the preset `strict`, and runs its tests. It installs nanobind,
# MDAnalysis and Dask from PyPI into the cache.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"

if [[ ${1:-} == --help ]]; then
  usage
  exit
fi

folder=$builds/strict
prepare "${test_packages[@]}"
python=$(package_python)
configure strict "$folder" -DCUTCP_PYTHON_PACKAGE=ON -DPython_EXECUTABLE="$python"
build "$folder" cutcp_python cutcp_program
if [[ $OSTYPE == linux* ]]; then
  build "$folder" fake_driver
  export CUTCP_FAKE_DRIVER=$folder/tests/libfake_driver.so
fi
rm -rf "$folder/site"
cmake --install "$folder" --component python --prefix "$folder/site" >/dev/null
cd "$root/tests/python"
PYTHONPATH=$folder/site exec "$python" -B -m unittest "$@"
