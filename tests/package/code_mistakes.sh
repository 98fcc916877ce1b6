#!/usr/bin/env bash
# A common mistake in a user's C++ doesn't compile, and the error says what to do. See docs/mistakes.md.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# Mistakes share a file, since reading the headers takes most of the time.
start_file() {
  advice=()
  only=()
  printf '#include <heddle/%s.hpp>\n' for_each math reduce scan scatter tensor/compute >"$scratch/mistakes.cpp"
  echo 'namespace hd = heddle; using hd::index_t;' >>"$scratch/mistakes.cpp"
}

# mistake ADVICE PARAMETER CODE [COMPILER]
mistake() {
  local number=${#advice[@]}
  advice+=("$1")
  only+=("${4:-}")
  cat >>"$scratch/mistakes.cpp" <<EOF
#line 1 "mistake_$number.cpp"
struct user_$number { int member; void run(hd::queue, $2); }; void user_$number::run(hd::queue q, $2) { $3 }
EOF
}

# check COMPILER COMMAND...: each mistake's advice is in the same diagnostic as its file's name.
check() {
  local output number
  if output=$(LC_ALL=C "${@:2}" -std=c++20 -I"$CHECKOUT/include" "$scratch/mistakes.cpp" 2>&1); then
    fail "$1 accepted every mistake"
  fi
  # Joins a diagnostic into one line. nvcc ends each with a blank line, and g++ starts each with its place.
  local joined
  joined=$(awk '/^$|: In (member|instantiation)/ { print "" } { printf "%s ", $0 }' <<<"$output")
  for number in "${!advice[@]}"; do
    [[ ${only[number]:-$1} == "$1" ]] || continue
    [[ $(grep -F "mistake_$number.cpp" <<<"$joined") == *"${advice[number]}"* ]] ||
      fail "$1 doesn't say \"${advice[number]}\" for mistake_$number.cpp:"$'\n'"$output"
  done
}

check_file() {
  check host "$CXX" -fsyntax-only -fno-diagnostics-show-caret
  [[ -z $CUDACXX ]] || check nvcc "$CUDACXX" -ccbin "$CXX" -x cu --extended-lambda --expt-relaxed-constexpr \
    --diag-error=2908 -c -o "$scratch/mistakes.o"
}

start_file
rank=the_kernel_must_be_const_and_take_one_index_for_each_dimension
mistake capture_a_view_or_call_clone 'hd::array<int>& x' 'HEDDLE_KERNEL((index_t i) { return x.size() + i; });'
mistake capture_a_view_or_call_clone 'hd::array<float>& x' 'auto y = x;'
mistake capture_a_view_from_in_out_or_inout 'hd::scalar<int>& x' 'HEDDLE_KERNEL(() { return x.data(); });'
mistake index_a_view_from_in_out_or_inout 'hd::array<int>& x' 'x[0] = 1;'
mistake index_a_view_from_in_out_or_inout 'hd::array<int, 2>& x' 'x(0, 0) = 1;'
mistake give_one_index_for_each_dimension 'hd::view<int, 2> x' 'x[0] = 1;'
mistake give_one_index_for_each_dimension 'hd::view<int> x' 'x(0, 0) = 1;'
mistake $rank 'hd::box<2> x' 'hd::for_each(q, x, HEDDLE_KERNEL((index_t) {}));'
mistake $rank 'hd::box<2> x' 'hd::reduce(q, x, hd::op::sum<int>{}, HEDDLE_KERNEL((index_t) { return 1; })).get();'
mistake lvalue 'hd::view<const int> x' 'x[0] = 1;'
mistake call_as_const_for_a_read_only_view 'hd::view<int> x' 'void read(hd::view<const int>); read(x);'
mistake take_a_strided_view 'hd::view<int, 2> x' 'hd::view<int> column = x.slice<1>(0);'
mistake const_data_can_only_be_viewed_with_in 'const hd::array<int>& x' 'hd::out(q, x);'
mistake a_view_cannot_outlive_a_temporary 'int n' 'hd::in(q, hd::array<int>{q, n});'
mistake a_view_cannot_outlive_a_temporary 'int n' 'hd::inout(q, std::vector<int>(n));'
mistake compare_elements_with_equal_or_not_equal 'hd::tensors::tensor x' 'x == x;'
mistake compare_elements_with_equal_or_not_equal 'hd::tensors::tensor x' '0 != x;'
mistake test_item_of_any_or_all_or_call_valid 'hd::tensors::tensor x' 'if (x) return;'
mistake give_the_axis_before_descending 'hd::tensors::tensor x' 'sort(x, true);'
mistake takes_only_plus_equals 'hd::scatter_view<double> x' 'x[0] = 1;'
mistake takes_only_plus_equals 'hd::scatter_view<double> x' 'double y = x[0];'
mistake a_scatter_view_of_the_cells_type 'hd::array<int>& x' 'hd::scatter_sum(q, 3, x, HEDDLE_KERNEL((index_t) {}));'
mistake implicit 'int n' 'HEDDLE_KERNEL(() { return member + n; });'
check_file

# nvcc finds these only in a file that has none of those.
start_file
mistake 'not the container' 'std::vector<int> x' 'hd::for_each(q, 3, HEDDLE_KERNEL((index_t i) { (void)x[i]; }));'
mistake 'must return the value' 'int n' 'hd::reduce(q, n, hd::op::sum<int>{}, HEDDLE_KERNEL((index_t) {})).get();'
mistake 'would truncate' 'int n' 'hd::reduce(q, n, hd::op::sum<int>{}, HEDDLE_KERNEL((index_t) { return 0.5; })).get();'
mistake 'would truncate' 'int n' 'hd::reduce(q, n, hd::op::argmax<long>{}, HEDDLE_KERNEL((index_t) { return 0.5F; })).get();'
mistake enable_bytewise_copy 'std::vector<std::string>& x' 'hd::in(q, x);'
mistake 'only integer terms' 'hd::scatter_view<int> x' 'x[0] += 0.5;'
mistake 'is narrower' 'int n' 'hd::reduce(q, n, hd::op::max<int>{}, HEDDLE_KERNEL((index_t i) { return i; })).get();'
mistake 'Write HEDDLE_KERNEL' 'int n' 'hd::for_each(q, n, [=](index_t) {});' nvcc
mistake 'Write HEDDLE_KERNEL' 'int n' 'hd::for_each(q, n, [=] HEDDLE_FUNCTION(index_t) {});' nvcc
mistake 'Write HEDDLE_KERNEL' 'hd::array<int>& x' 'hd::inclusive_scan(q, [=](index_t) { return 1; }, x);' nvcc
check_file

start_file
mistake 'long double' 'hd::array<long double>& x' 'hd::in(q, x);'
check_file
