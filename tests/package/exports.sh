#!/usr/bin/env bash
# Usage: tests/package/exports.sh LIBRARY
#
# Fails if the shared library exports a name that the public headers do not declare.
set -euo pipefail
headers=$(dirname "$0")/../../include/cutcp

# Of "cutcp::Solver::solve(...)", this keeps Solver and solve.
names=$(nm --dynamic --defined-only --demangle "$1" | cut -d' ' -f3- |
  sed -E 's/\[abi:\w+\]//g; s/^(typeinfo name|typeinfo|vtable) for //; s/^std::span<[^>]*> //' |
  sed -E 's/[(<].*//; s/::~?/\n/g' | sort -u)
grep -qx Solver <<<"$names"
status=0
for name in $names; do
  if [[ $name == Impl ]] || ! grep -rqwF -- "$name" "$headers"; then
    echo "The library exports '$name', which is not public." >&2
    status=1
  fi
done
exit "$status"
