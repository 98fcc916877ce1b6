#!/usr/bin/env bash
# Usage: jobs.sh CASE DEVICE...
# Runs jobs of 1 to 4 ranks, which take the devices in turn. CMakeLists.txt sets the variables used here.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/../package/common.sh"
shopt -s inherit_errexit

case=$1
devices=("${@:2}")
matrices=${HEDDLE_TEST_DATA:-$CHECKOUT/../shared/data}/spd
is_gpu=false
for device in "${devices[@]}"; do
  [[ $device == threads || $device == sim ]] && continue
  is_gpu=true
  [[ $("$HEDDLE" info) == *$'\n'"$device:0 "* ]] || { echo "Skipped: there is no $device device." && exit; }
done

set_up_mpi
export HEDDLE_SIM_DEVICES=3
unset OMP_NUM_THREADS

# job RANKS PROGRAM [ARGUMENT...]. One that hangs ends with status 124.
job() {
  local line=() rank
  for ((rank = 0; rank < $1; ++rank)); do
    line+=(: -n 1 env "HEDDLE_DEVICE=${devices[rank % ${#devices[@]}]}" "${@:2}")
  done
  timeout 200 "$MPIEXEC" "${line[@]:1}"
}

# ends_with STATUS TEXT COMMAND...: the command says TEXT, once.
ends_with() {
  local output status=0
  output=$("${@:3}" 2>&1 </dev/null) || status=$?
  [[ $status == "$1" && $(grep -cF -- "$2" <<<"$output") == 1 ]] ||
    fail "expected status $1 and \"$2\" once, but got $status and:"$'\n'"$output"
}

# same_on_any_ranks FILTER PROGRAM [ARGUMENT...]: prints the lines that FILTER picks from the output, which are
# the same for 1 to 4 ranks here as for one rank on a single core.
same_on_any_ranks() {
  local expected found ranks
  expected=$(job 1 "${@:2}" --device sequential | grep -oE "$1")
  for ranks in 1 2 3 4; do
    found=$(job $ranks "${@:2}" | grep -oE "$1")
    [[ $found == "$expected" ]] || fail "${*:2} on $ranks ranks gives $found, but on sequential $expected"
  done
  echo "$expected"
}

results='"rows".*"solution_hash":"[0-9a-f]+"'

library() {
  for ranks in 1 2 3 4; do job $ranks "$LIBRARY_TEST" --gtest_brief=1; done
  OMP_PROC_BIND=true job 1 "$LIBRARY_TEST" --gtest_brief=1 --gtest_filter='*TakeTheirNodesDevicesInTurn'
}

solve() {
  [[ -d $matrices ]] || { echo "Skipped: this needs the matrices in $matrices." && exit; }
  for name in ${HEDDLE_MPI_MATRICES:-494_bus mesh3e1 bcsstk03}; do
    found=$(same_on_any_ranks "$results" "$HEDDLE" solve "$matrices/$name.mtx" --distributed --json)
    echo "$name on 1, 2, 3 and 4 ranks: $found"
    # The sizes, and the range of iterations that SciPy takes.
    read -r _ rows nonzeros _ _ least most _ < <(grep "^$name.mtx" "$matrices/expected.tsv")
    expect "\"rows\":$rows,\"nonzeros\":$nonzeros," "$found"
    [[ $found =~ \"iterations\":([0-9]+),\"converged\":true ]] || fail "it didn't converge"
    ((BASH_REMATCH[1] >= least * 95 / 100 - 2 && BASH_REMATCH[1] <= most * 105 / 100 + 2)) || fail "iterations"
  done
}

heat() {
  local sizes=(1 10 250) n
  [[ ${devices[*]} == sim ]] && sizes=(10)
  [[ ${devices[*]} == threads ]] && (($(nproc) < 4)) && sizes=(1 10) # Ranks that share a core are slow.
  for n in "${sizes[@]}"; do
    found=$(same_on_any_ranks '^(iterations|final sum) .*' "$HEAT_MPI" "$n")
    echo "N = $n on 1, 2, 3 and 4 ranks:" "$(tr -s ' \n' ' ' <<<"$found")"
    # A single cell is all of the last rectangle's material, and keeps its heat: 10^2 x 0.1^2 x 0.1.
    published=0.1
    ((n == 1)) || published=$("$CHECKOUT/tests/examples/published.sh" "$n")
    awk -v sum="${found##* }" -v expected="$published" \
      'BEGIN { exit !(sum ~ /^[0-9.]+$/ && (sum / expected - 1) ^ 2 < 1e-22) }' || fail "not $published"
  done
}

# matrix NAME SIZES ENTRY...
matrix() { printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' "${@:2}" >"$scratch/$1"; }

command_line() {
  cd "$scratch"
  local solve=("$HEDDLE" solve --distributed)
  # More ranks than rows, a matrix that only rank 0 can read, and x = (1, -2), which rounding doesn't touch.
  matrix small '2 2 2' '1 1 4' '2 2 16'
  printf '%s\n' '%%MatrixMarket matrix array real general' '2 1' 4 -32 >b
  found=$(job 4 "${solve[@]}" /dev/stdin --rhs b --output x --json <small)
  [[ $(tail -n 3 x | xargs) == "2 1 1 -2" ]] || fail "x is $(<x)"
  expect "$("$HEDDLE" solve small --rhs b --json | grep -oE "$results")" "$found"
  expect '"ranks":4' "$found"

  same_on_any_ranks "$results" "${solve[@]}" poisson:12 --json --output x
  awk 'NR > 3 && ($1 - 1) ^ 2 < 1e-12 { ++ones } END { exit ones != 12 ^ 3 }' x || fail "x isn't all ones"

  # The recurrence alone stops above this tolerance, so the ranks must restart together.
  found=$(same_on_any_ranks "$results" "${solve[@]}" poisson:12 --tol 1e-15 --json)
  [[ $found =~ \"converged\":true,\"relative_residual\":([^,]+) ]] || fail "it didn't converge: $found"
  awk "BEGIN { exit !(${BASH_REMATCH[1]} <= 1e-15) }" || fail "it converged above the tolerance: $found"
  # No double x makes 237 x round to 1.
  matrix inexact '1 1 1' '1 1 237'
  matrix target '1 1 1' '1 1 1'
  gzip inexact
  ends_with 1 "rounding stopped it" job 2 "${solve[@]}" inexact.gz --rhs target --tol 1e-16

  ends_with 1 "the limit stopped it" job 3 "${solve[@]}" poisson:12 --max-iterations 2
  ends_with 2 "rank 0: absent" job 3 "${solve[@]}" absent
  ends_with 2 "Use at least 4" job 3 "${solve[@]}" poisson:1000
  matrix indefinite '3 3 6' '1 1 1' '2 2 1' '3 3 1' '2 1 -0.9' '3 1 -0.9' '3 2 -0.9'
  ends_with 2 "not positive definite" job 2 "${solve[@]}" indefinite
  matrix singular '2 2 3' '1 1 1' '2 2 1' '2 1 -1'
  ends_with 2 "every row sums to zero" job 3 "${solve[@]}" singular
  local first=(timeout 200 "$MPIEXEC" -n 2 "${solve[@]}" poisson:5 --device threads : -n 1 "${solve[@]}" poisson:5)
  ends_with 2 "rank 2: this rank's arguments differ" "${first[@]}" --tol 0.1
  ends_with 2 "rank 2: there is no sim:7" "${first[@]}" --device sim:7

  # The command itself doesn't need MPI.
  if readelf --dynamic "$HEDDLE" | grep 'NEEDED.*mpi'; then fail "heddle links MPI"; fi
  cp "$HEDDLE" alone
  ends_with 2 "heddle-mpi, which isn't there" ./alone solve poisson:5 --distributed
}

failures() {
  ends_with 7 "heddle: rank 2: the disk is full" job 3 "$LIBRARY_TEST" host
  ends_with 7 "heddle: rank 2: " job 3 "$LIBRARY_TEST" kernel
  $is_gpu && return
  # sim's memory is closed to the host, so this shows that MPI was given the device's own address.
  output=$(HEDDLE_MPI_GPU_AWARE=1 job 2 "$LIBRARY_TEST" direct 2>&1) && fail "MPI wasn't given device memory"
  expect 'of "field", which is device memory' "$output"
}

package() {
  local prefix="$scratch/moved prefix"
  "$CMAKE" --install "$BUILD" --prefix "$scratch/first" >/dev/null
  mv "$scratch/first" "$prefix"
  expect '"converged":true' "$(job 2 "$prefix/bin/heddle" solve poisson:5 --distributed --json)"

  local configure=("$CMAKE" -S "$CHECKOUT/tests/mpi/consumer" -DCMAKE_PREFIX_PATH="$prefix" -DHEDDLE_CUDA=OFF)
  "${configure[@]}" -B "$scratch/consumer"
  "$CMAKE" --build "$scratch/consumer"
  expect "157.5508418327" "$(job 2 "$scratch/consumer/consumer" 10)"
  ends_with 1 "heddle::mpi needs the MPI" "${configure[@]}" -B "$scratch/bare" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
}

"$case"
