#!/usr/bin/env bash
# Usage: scripts/run.sh [ARGUMENT]...
#
# Installs what is missing, builds cutcp and runs it with the arguments: by default `bench`.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"

prepare "${build_packages[@]}"
if [[ ! -e $builds/build.ninja ]]; then
  configure release "$builds" -DCUTCP_TESTS=OFF
else
  # Keeps the folder's choice of tests, and looks again for the optional parts.
  configure release "$builds" --log-level=WARNING
fi
build "$builds" cutcp_program

(($# > 0)) || set -- bench
say "$builds/bin/cutcp $*"
exec "$builds/bin/cutcp" "$@"
