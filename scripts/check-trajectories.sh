#!/usr/bin/env bash
# Usage: scripts/check-trajectories.sh
#
# Has MDAnalysis and MDTraj write trajectories of every format, and checks that cutcp reads them as
# those libraries do; likewise each topology and structure of MDAnalysisTests. It installs them from
# PyPI into the cache.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"
# shellcheck source=scripts/lib/python.sh
source "$root/scripts/lib/python.sh"

if [[ $# -gt 0 ]]; then
  usage
  exit
fi

python=$(python_with readers MDAnalysis mdtraj netCDF4)
build_release dump_frames
"$python" -B "$root/tests/formats/other_readers.py" "$builds/tests/formats/dump_frames"

"$root/scripts/test-python.sh" test_files
PYTHONPATH=$builds/strict/site "$(examples_python)" -B "$root/tests/formats/other_topologies.py"
