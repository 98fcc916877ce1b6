#!/usr/bin/env bash
# Usage: bugs.sh BINARY SOURCE...
# Each program of the sources must fail with the report that it says, and be silent once fixed, whatever the
# seed. With MANUAL set, each report that the page shows must be one of these, line numbers aside.
set -euo pipefail
ulimit -c 0
export HEDDLE_DEVICE=sim HEDDLE_SIM_DEVICES=2
binary=$1
shift
reports=
failures=0

fail() {
  printf 'FAILED: %s\n%s\n\n' "$1" "$2"
  failures=$((failures + 1))
}

check() {
  local name=$1 seed report text
  shift
  for seed in 1 2 3 4; do
    export HEDDLE_SIM_SEED=$seed
    if ! report=$("$binary" "$name" fixed 2>&1) || [[ -n $report ]]; then
      fail "$name, fixed, with seed $seed" "$report"
    fi
    if report=$("$binary" "$name" 2>&1); then
      fail "$name succeeded with seed $seed" "$report"
    fi
    for text in "$@" "HEDDLE_SIM_SEED=$seed."; do
      # A view is refused before any work runs, so repeating that needs no seed.
      [[ $text == HEDDLE_SIM_SEED=* && $report == *"can't read"* ]] && continue
      [[ $report == *"$text"* ]] || fail "$name with seed $seed doesn't say: $text" "$report"
    done
    reports+=$report$'\n'
  done
}

count=0
for source in "$@"; do
  number=0
  says=()
  while IFS= read -r line; do
    number=$((number + 1))
    case $line in
      '// Says: '*) says+=("${line#// Says: }") ;;
      'PROGRAM('*) name=${line#PROGRAM(} && name=${name%%)*} ;;
      *'// Here')
        check "$name" "${says[@]}" "(${source##*/}:$number)."
        says=()
        count=$((count + 1))
        ;;
    esac
  done < "$source"
done
[[ $count -eq $(cat "$@" | grep -c '^PROGRAM(') ]] || fail "each program needs one line marked Here" ""

if [[ -n ${MANUAL:-} ]]; then
  without_lines() { sed -E 's/pp:[0-9]+/pp/g'; }
  reports=$(without_lines <<< "$reports")
  shown=0
  fence='^`\{3\}$'
  while IFS= read -r -d '' report; do
    [[ $reports == *"$report"* ]] || fail "the manual shows a report that no program makes" "$report"
    shown=$((shown + 1))
  done < <(without_lines < "$MANUAL" | sed -n "/^heddle: /,/$fence/ { s/$fence/\x00/; p }" | sed -z 's/^\n//; s/\n$//')
  [[ $shown -gt 0 ]] || fail "the manual shows no report" ""
fi
echo "$count programs, $failures failures"
[[ $failures -eq 0 ]]
