#!/usr/bin/env bash
# Usage: scripts/draw-leaderboard.sh
#
# Draws docs/leaderboard.png, the README's picture of the page for results/*.json.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "$0")/lib/build.sh"

require_packages chromium fonts-lato optipng
cutcp=${CUTCP:-$builds/bin/cutcp}
[[ -n ${CUTCP:-} ]] || build_release cutcp_program
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rows=$("$cutcp" compare "$root"/results/*.json --quiet --html "$scratch/page.html" --markdown - |
  grep -c '^| [0-9]')
# Chromium's sandbox does not start as root, and the page has no script.
chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --force-device-scale-factor=1.5 \
  --user-data-dir="$scratch/profile" --window-size=1200,$((212 + 44 * (rows < 12 ? rows : 12))) \
  --screenshot="$scratch/page.png" "file://$scratch/page.html" 2>/dev/null
optipng -quiet "$scratch/page.png"
mv "$scratch/page.png" "$root/docs/leaderboard.png"
