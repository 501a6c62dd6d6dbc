#!/usr/bin/env bash
# Usage: scripts/lint.sh [format|shell|python|tidy]...
#
# Runs those checks, by default all, and changes no source file. `clang-format -i FILE` mends layout.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/steps.sh
source "$root/scripts/lib/steps.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"
cd "$root"

# each_file PATTERN... -- COMMAND... runs the command on the matching files, committed or new.
each_file() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
    xargs -0 --no-run-if-empty "${@:2}"
}

step_format() {
  require_packages git clang-format
  each_file '*.cpp' '*.hpp' '*.c' '*.h' '*.cl' -- clang-format --dry-run --Werror
}

step_shell() {
  require_packages git shellcheck
  each_file '*.sh' .ci/run -- shellcheck --external-sources
}

step_python() {
  local python
  require_packages git flake8
  each_file '*.py' -- /usr/bin/python3 -m flake8 --max-line-length=100
  python=$(package_python)
  "$python" -m mypy --cache-dir="$builds/mypy" python/cutcp benchmarks/calls.py scripts/*.py \
    examples/ions/*.py integrations/reframe/*.py
}

# Most of clang-tidy's time goes into library headers, so it reads each target as one unit. Before
# release 22, it also ran its checks on those headers, which takes longer than a build.
step_tidy() {
  local folder=$builds/tidy units file python status=0
  prepare "${test_packages[@]}" git clang-tidy-22 jq
  python=$(package_python)
  local options=(--log-level=WARNING -DCUTCP_FUZZ=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    -DCUTCP_PYTHON_PACKAGE=ON -DPython_EXECUTABLE="$python")
  configure release "$folder/files" "${options[@]}" -DCMAKE_UNITY_BUILD=OFF
  configure release "$folder/units" "${options[@]}"
  # The unit of host/compute includes this generated file, which holds nothing to check.
  : >"$folder/units/host/compute/embedded_sources.cpp"

  for file in $(each_file '*.cpp' ':!*_windows.cpp' ':!host/opencl/loader.cpp' -- echo); do
    if ! grep -qF "\"$root/$file\"" "$folder/files/compile_commands.json"; then
      say "No target compiles $file, so it is not checked. Are netCDF and MPI installed?"
      status=1
    fi
  done

  local in_parallel=(xargs -d '\n' -n 1 -P "$(nproc)" --no-run-if-empty)
  local tidy=(clang-tidy-22 --quiet --config-file=.clang-tidy --extra-arg=-fno-caret-diagnostics)
  units=$(jq -r '[.[].file] | unique[]' "$folder/units/compile_commands.json")
  "${in_parallel[@]}" "${tidy[@]}" -p "$folder/units" --checks=-bugprone-suspicious-include \
    <<<"$units" || status=1
  # Only a portable build compiles this one.
  "${tidy[@]}" host/opencl/loader.cpp -- -std=c++20 -Ihost -Iinclude || status=1

  # This check sees only the file that clang-tidy is given, not those that a unit includes.
  units=$(git grep --untracked -lE '^ *using [A-Za-z0-9_:]+;' -- '*.cpp')
  "${in_parallel[@]}" "${tidy[@]}" -p "$folder/files" '--checks=-*,misc-unused-using-decls' \
    <<<"$units" || status=1
  return "$status"
}

run_steps "format shell python tidy" "$@"
