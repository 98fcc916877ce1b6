#!/usr/bin/env bash
# Compares a program's runs on a device with those on `threads`.
# Usage: digest.sh plasma|planted|every_launch|files DEVICE HEDDLE PROGRAM
set -euo pipefail
part=$1 device=$2 heddle=$3 program=$4
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export PLANTED=- HEDDLE_SIM_SEED=1

if ! "$heddle" solve poisson:2 --device "$device" &>/dev/null; then
  echo "Skipped: $device is unavailable"
  exit 77
fi

# record FILE DEVICE [ARGUMENT]
record() { HEDDLE_DIGEST=$1 HEDDLE_DEVICE=$2 "$program" "${@:3}"; }

# expect STATUS PATTERN COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output =~ $2 ]] && return
  printf 'Expected status %s and /%s/ from %s, but got %s and:\n%s\n' "$1" "$2" "${*:3}" "$status" "$output"
  exit 1
}

case $part in
  plasma)
    expected=$(HEDDLE_DEVICE=threads "$program")
    expect 0 "^$expected\$" env HEDDLE_DEVICE="$device" "$program"
    ;;
  planted)
    record clean threads
    HEDDLE_TRAP_NAN=1 record again "$device"
    expect 0 'agree in all 121 launches' "$heddle" diff clean again

    # Every CPU device has the same C library, so there only the program without it can differ.
    PLANTED=e record exp "$device"
    if [[ $device == cuda ]]; then PLANTED=e record other threads; else cp clean other; fi
    expect 1 'of kernel "push" at planted.cpp:[0-9]+\..*"particles" \(8192 elements\) differs.*were the same' \
      "$heddle" diff other exp

    # In order, an iteration never sees its neighbour's write. A card's warp runs these in step, and doesn't either.
    if [[ $device == sim ]]; then
      PLANTED=r record ordered sequential
      PLANTED=r record race sim || true
      expect 1 'launch 3: call 1 of kernel "smooth".*"charge"' "$heddle" diff ordered race
    fi

    expect 1 "kernel \"push\" on ${device}[:0-9]* wrote a NaN to element 123 of \"particles\"" \
      env PLANTED=n HEDDLE_TRAP_NAN=1 HEDDLE_DEVICE="$device" "$program"
    ;;
  every_launch)
    kinds=(loop pointer mirror struct awkward sum several scan sort partition histogram scatter team graph pipeline tensor total)
    [[ $device == sycl ]] || kinds+=(text)
    record clean threads "${kinds[@]}"
    HEDDLE_TRAP_NAN=1 record again "$device" "${kinds[@]}"
    expect 0 'agree' "$heddle" diff clean again
    [[ $device != sycl ]] || exit 0 # Its driver compiles every kernel again in each process.
    for kind in "${kinds[@]}"; do
      record clean threads "$kind"
      ODD=0.625 record odd "$device" "$kind"
      expect 1 "call [0-9]+ of kernel \"[a-z_ ]*$kind" "$heddle" diff clean odd
    done
    for kind in loop struct awkward sum several team graph pipeline tensor; do
      expect 1 'wrote a NaN' env ODD=nan HEDDLE_TRAP_NAN=1 HEDDLE_DEVICE="$device" "$program" "$kind"
    done
    expect 1 'to element \(3, -1\) of "grid"' env ODD=nan HEDDLE_TRAP_NAN=1 HEDDLE_DEVICE="$device" "$program" loop
    ODD=0.625 record odd "$device" sort
    record clean threads sort
    expect 1 'Before it, "values" \(3000 elements\) differed already' "$heddle" diff clean odd
    ;;
  files)
    record whole threads
    head -c -40 whole >cut_short
    expect 1 'launch 121 of whole: kernel "push".* has 20 calls there, and 19 in cut_short.*cut_short ends in the middle' "$heddle" diff cut_short whole
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' whole; echo; } >'as saved'
    expect 0 'agree in all 121' env HEDDLE_DIGEST=whole "$heddle" diff whole 'as saved'
    sed '5s/.*/{"kernel": 3}/' whole >damaged
    expect 2 'damaged:5: ' "$heddle" diff whole damaged
    expect 2 "isn't a digest" "$heddle" diff whole "$program"
    expect 2 'absent: .*No such file' "$heddle" diff absent whole
    expect 1 "can't write the digest \"no/folder\"" record no/folder threads
    OMPI_COMM_WORLD_RANK=3 record ranks threads
    expect 0 'agree' "$heddle" diff whole ranks.3
    ;;
esac
