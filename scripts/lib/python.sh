# shellcheck shell=bash
# The Python that builds, checks and tests the package.
# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# python_with NAME REQUIREMENT... prints the Python of the cache's environment NAME, which has these.
python_with() {
  local folder=$cache/python-$1
  shift
  if [[ ! -e $folder/.complete || $(<"$folder/.complete") != "$*" ]]; then
    require_packages python3-dev python3-venv || return
    say "Installing from PyPI into $folder: $*"
    /usr/bin/python3 -m venv --clear "$folder" >&2 || return
    "$folder/bin/pip" install --quiet "$@" >&2 || return
    echo "$*" >"$folder/.complete"
  fi
  echo "$folder/bin/python"
}

# For tests/python/manual.py.
examples_python() {
  python_with examples MDAnalysisTests openmm
}

package_python() {
  python_with package "nanobind>=2.7,<3" mypy MDAnalysis dask
}
