# shellcheck shell=bash
# What every script starts with. Messages go to standard error, to keep results apart.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034  # read by the scripts that source this file
builds=${CUTCP_BUILD_DIR:-$root/build} cache=${CUTCP_CACHE_DIR:-$root/.cache}

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "there is no sudo; as root, run: $*"
    sudo "$@"
  fi
}
