# shellcheck shell=bash
# For scripts made of checks that can run alone. Each is a function step_NAME.

skipped_status=77

# Ends a step that cannot run on this machine.
skip() {
  say "$*"
  exit "$skipped_status"
}

# run_steps "ALL THE NAMES" [NAME]... runs the named steps, or all, to the last, and prints a table.
# It fails if a step failed or none passed. A step that was asked for by name must not be skipped.
run_steps() {
  local known=$1 step status start outcome table=() passed=0 failed=0
  shift
  local steps=("$@")
  (($# > 0)) || read -ra steps <<<"$known"
  for step in "${steps[@]}"; do
    if [[ $step == --help ]]; then
      usage
      exit
    fi
    [[ " $known " == *" $step "* ]] || die "there is no step '$step': choose from $known"
  done

  for step in "${steps[@]}"; do
    say "${0##*/} $step"
    start=$SECONDS
    # Under `if` or `||`, bash would ignore `set -e` inside the step.
    set +e
    (
      set -e
      "step_${step//-/_}"
    )
    status=$?
    set -e
    if ((status == 0)); then
      outcome=passed passed=1
    elif ((status == skipped_status)); then
      outcome="NOT RUN"
      (($# == 0)) || failed=1
    else
      outcome=FAILED failed=1
    fi
    table+=("$(printf '%-14s %-8s %5d s' "$step" "$outcome" $((SECONDS - start)))")
  done
  printf '%s\n' "" "${table[@]}"
  ((passed && !failed))
}
