#!/usr/bin/env bash
# Usage: tests/package/find-package.sh BUILD_FOLDER
#
# Installs a finished build, moves the installed tree, and builds the example against it.
set -euo pipefail
# shellcheck source=tests/package/example.sh
source "$(dirname "$0")/example.sh"

cmake --install "$1" --prefix "$scratch/installed" >/dev/null
prefix=$scratch/moved
mv "$scratch/installed" "$prefix"

if grep -rE '^ *# *include *[<"](CL|fmt)/' "$prefix/include"; then
  echo "The installed headers must need only the standard library." >&2
  exit 1
fi
check_example "$prefix/bin/cutcp" -DCMAKE_PREFIX_PATH="$prefix"
