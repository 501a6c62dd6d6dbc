#!/usr/bin/env bash
# Usage: tests/package/fetch-content.sh BUILD_FOLDER
#
# Builds the example with a cutcp that FetchContent clones from this checkout's last commit.
set -euo pipefail
# shellcheck source=tests/package/example.sh
source "$(dirname "$0")/example.sh"

cp "$checkout/tests/package/fetched/CMakeLists.txt" "$scratch/source"
# The library alone must not need what only the programs and the tests use.
check_example "$(realpath "$1/bin/cutcp")" --no-warn-unused-cli -G Ninja \
  -DCMAKE_BUILD_TYPE=Release \
  -DCUTCP_URL="file://$checkout" -DCUTCP_COMMIT="$(git -C "$checkout" rev-parse HEAD)" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{cxxopts,nlohmann_json,GTest}=ON
