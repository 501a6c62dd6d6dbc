#!/usr/bin/env bash
# Usage: scripts/time-calls.sh [--against COMMIT] [--maps INPUT] [--frames N] [PART_OF_A_NAME]...
#
# Times the calls of the library and of Python on the default device, by the host's clock, and
# verifies each result. With names, it times only the rows that have one of them.
#
#   --against COMMIT   also builds that commit, release 1.2 or later, and prints both side by side
#   --maps INPUT       the atoms of the maps (default water:100)
#   --frames N         the frames of the trajectory, at 0.4 MB each (default 160)
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"

against='' maps=water:100 frames=160
while [[ ${1:-} == --* ]]; do
  case $1 in
    --against) against=$2 ;;
    --maps) maps=$2 ;;
    --frames) frames=$2 ;;
    --help) usage && exit ;;
    *) die "there is no option $1" ;;
  esac
  shift 2
done

prepare "${build_packages[@]}"
python=$(package_python)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# install_release SOURCE FOLDER puts the library, the Python package and the benchmark in FOLDER.
install_release() {
  cmake -S "$1" --preset release -B "$2/build" -DCUTCP_TESTS=OFF -DCUTCP_MPI=OFF \
    -DCUTCP_PYTHON_PACKAGE=ON -DPython_EXECUTABLE="$python" >&2
  build "$2/build" all
  cmake --install "$2/build" --prefix "$2/prefix" >/dev/null
  cmake --install "$2/build" --prefix "$2/site" --component python >/dev/null
  cmake -S "$root/benchmarks" -B "$2/calls" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$2/prefix" >&2
  build "$2/calls" all
}

# time_release FOLDER NAME...
time_release() {
  "$1/calls/calls" "$scratch" "$maps" "$frames" "${@:2}"
  PYTHONPATH=$1/site "$python" -B "$root/benchmarks/calls.py" "$maps" "${@:2}"
}

install_release "$root" "$builds/calls/current"
: >"$scratch/other.txt"
if [[ -n $against ]]; then
  other=$builds/calls/$(git -C "$root" rev-parse --short "$against")
  mkdir -p "$other/source"
  git -C "$root" archive "$against" | tar -x -C "$other/source"
  install_release "$other/source" "$other"
  time_release "$other" "$@" >"$scratch/other.txt"
  printf '%-50s %16s %16s\n' call "$against" "this checkout"
fi
time_release "$builds/calls/current" "$@" | while IFS=$'\t' read -r name figure; do
  before=$(awk -F '\t' -v name="$name" '$1 == name { print $2 }' "$scratch/other.txt")
  printf '%-50s %16s %16s\n' "$name" "$before" "$figure"
done
