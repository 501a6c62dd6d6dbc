#!/usr/bin/env bash
# Usage: tests/package/find-package.sh BUILD_FOLDER
#
# Installs a finished build, moves the installed tree, and builds the examples against it.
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
"$prefix/bin/cutcp" --manual | cmp - "$prefix/share/man/man1/cutcp.1"
"$prefix/bin/cutcp" --completions bash | cmp - "$prefix/share/bash-completion/completions/cutcp"
"$prefix/bin/cutcp" --completions zsh | cmp - "$prefix/share/zsh/site-functions/_cutcp"
# ls fails if a link of the installed manual leads to no file.
for folder in "$prefix"/share/doc/cutcp/{,docs}; do
  (cd "$folder" && grep -hoP ']\(\K(?!https?:)[^)# ]+(?=[)#])' ./*.md | xargs ls -d >/dev/null)
done
check_example "$prefix/bin/cutcp" -DCMAKE_PREFIX_PATH="$prefix"

cd "$scratch"
cmake -S "$checkout/examples/jobs" -B jobs -DCMAKE_PREFIX_PATH="$prefix"
cmake --build jobs
jobs/jobs example.mrc water.pqr water.pqr | tee printed
grep -q '^averaged 2 frames' printed
grep -qE '(vector|tiled).* yes' printed
"$prefix/bin/cutcp" frames water.pqr water.pqr --untuned --verify --mean expected.mrc
cmp expected.mrc example.mrc
