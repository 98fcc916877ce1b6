#!/usr/bin/env bash
# A kernel that reaches what only the host has doesn't compile, and ordinary constexpr code still does.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
cd "$scratch"

start_file() {
  printf '#include <%s>\n' algorithm array bit cmath complex numeric optional span tuple heddle/for_each.hpp >"$1"
  cat >>"$1" <<'EOF'
constexpr std::array<double, 3> weights{0.25, 0.5, 0.25};
constexpr double limit = 3;
double on_the_host(double);
struct wide { long double value; };
EOF
}

# kernel FILE NAME HELPER BODY: the body has `double* x`, `index_t i` and `void* p`.
kernel() {
  cat >>"$1" <<EOF
#line 1 "$2.cpp"
$3 void $2(heddle::queue q, double* x, void* p) { heddle::for_each(q, 3, HEDDLE_KERNEL((heddle::index_t i) { (void)p; $4; })); }
EOF
}

# compile FILE [OPTION OF NVCC...]. `search=-isystem` finds Heddle as a project finds an installed one.
compile() {
  "$CHECKOUT/cmake/nvcc-launcher" ${CMAKE_CXX_COMPILER_LAUNCHER:+"$CMAKE_CXX_COMPILER_LAUNCHER"} "$CUDACXX" \
    --extended-lambda --expt-relaxed-constexpr "${@:2}" -- "$CXX" "${search:--I}$CHECKOUT/include" \
    -MD -MF "$1.d" -o "$1.o" -c "$1" 2>&1
}

start_file good.cpp
kernel good.cpp bounds '' 'x[i] = std::clamp(std::min(x[0], x[1]), 0.0, limit + 1) + std::max({x[0], x[1]}) + std::abs(x[2])'
kernel good.cpp small_array '' 'std::array a{x[0], x[1]}; a.fill(2); x[i] = std::accumulate(a.begin(), a.end(), a[i])'
kernel good.cpp maybe '' 'std::optional<double> v = std::nullopt; if (i) v = x[1]; x[i] = v.value_or(2)'
kernel good.cpp pairs '' 'auto [a, b] = std::tuple{x[0], x[1]}; std::swap(a, b); x[i] = std::pair{a, b} < std::pair{b, a}'
kernel good.cpp spans '' 'for (double& each : std::span{x, 3}.subspan(1)) each += std::sin(float(i)) + std::isnan(each)'
kernel good.cpp own 'constexpr double local(long k) { constexpr double t[]{1, 2, 3}; return t[k] * limit + weights[1]; }' \
  'x[i] = local(i)'
kernel good.cpp parts '' 'auto* z = (std::complex<double>*)p; z[i] = {z[0].imag(), z[0].real()}'
kernel good.cpp own_pointer 'HEDDLE_FUNCTION double up(double v) { return v + 1; } HEDDLE_FUNCTION double down(double v) { return -v; }' \
  'double (*volatile f)(double) = i ? up : down; x[i] = f(x[i] / float(i))'
kernel good.cpp namesake 'struct pair { double wide, reference; };' 'x[i] = ((pair*)p)[i].wide'
cat >>good.cpp <<'EOF'
struct reference { long double total; constexpr long double mean() const { return total / 3; } };
HEDDLE_FUNCTION inline double anywhere(double v) { return v * sizeof(wide); }
long double only_here(reference r) { return std::max(std::abs(r.mean()), std::sqrt(r.total)) + anywhere(1); }
EOF
output=$(compile good.cpp) || fail "ordinary kernels were refused: $output"

start_file bad.cpp
kernel bad.cpp complex_sum '' 'auto* z = (std::complex<float>*)p; z[i] = z[0] + z[1]; x[i] = 0'
kernel bad.cpp sorting '' 'std::sort(x, x + i)'
kernel bad.cpp table 'constexpr double weight(long k) { return weights[k]; }' 'x[i] = weight(i)'
kernel bad.cpp reference 'constexpr double capped(double v) { return std::min(v, limit); }' 'x[i] = capped(x[i])'
kernel bad.cpp hidden 'template <class T> constexpr T through(T v) { return on_the_host(v); }' 'x[i] = through(x[i])'
kernel bad.cpp marked 'template <class T> HEDDLE_FUNCTION T both(T v) { return on_the_host(v); }' 'x[i] = both(x[i])'
kernel bad.cpp checked '' 'std::array a{x[0], x[1]}; x[i] = a.at(i)'
kernel bad.cpp builtin '' 'x[i] = std::isnormal(x[i])'
kernel bad.cpp bits '' 'x[i] = std::countr_zero(static_cast<unsigned long>(i))'
kernel bad.cpp member '' 'x[i] = sizeof(wide) + (((wide*)p + i) != nullptr)'
kernel bad.cpp nested 'using inner = wide; struct alignas(32) outer { inner a[2]; double b; };' 'x[i] = ((outer*)p)[i].b'
kernel bad.cpp renamed 'typedef long double real;' 'real v = x[i]; x[i] = v * v'
kernel bad.cpp literal '' 'x[i] *= 1.1L'
kernel bad.cpp called 'constexpr double third(double v) { return v / 3.0L; }' 'x[i] = third(x[i])'
cat >>bad.cpp <<'EOF'
#line 1 "captured.cpp"
void captured(heddle::queue q, double* x, wide w, int k) { heddle::for_each(q, 3, HEDDLE_KERNEL((long i) { (void)w; x[i] = k; })); }
EOF
# A compiler cache must not let a second attempt through.
for search in -I -I -isystem; do
  if output=$(compile bad.cpp); then fail "every mistake was accepted"; fi
  [[ ! -e bad.cpp.o ]] || fail "the object was left behind"
  expect 'complex_sum.cpp:1: error: heddle: a kernel does arithmetic on std::complex' "$output"
  expect 'sorting.cpp:1: error' "$output"
  expect "table.cpp:1: error: heddle: a kernel uses \`weights\`" "$output"
  expect "reference.cpp:1: error: heddle: a kernel uses \`limit\`" "$output"
  expect "hidden.cpp:1: error: heddle: a kernel uses \`on_the_host(double)\`" "$output"
  expect "marked.cpp:1: error: heddle: a kernel uses \`on_the_host(double)\`" "$output"
  expect 'checked.cpp:1: error: heddle: a kernel calls a function that may throw' "$output"
  expect 'builtin.cpp:1: error' "$output"
  expect 'bits.cpp:1: error' "$output"
  for name in member nested renamed literal called captured; do
    expect "$name.cpp:1: error: heddle: a kernel uses long double" "$output"
  done
  [[ $(grep -c 'uses long double' <<<"$output") == 6 ]] || fail "an error was repeated: $output"
done
unset search

# Under separate compilation, a kernel in another file may call any of these.
cat >offered.cpp <<'EOF'
#include <cmath>
long double on_the_host(long double v) { return std::abs(v); }
__device__ double narrow(double v) { return std::abs(v); }
#ifdef WIDE
constexpr double helper(double v) { return v * 1.1L; }
__device__ double plain(double v) { return helper(v); }
template <class T> __device__ T named(T v) { long double w = v; return w * w; }
template __device__ double named(double);
#endif
EOF
output=$(compile offered.cpp -rdc=true) || fail "the host's long double was refused: $output"
if output=$(compile offered.cpp -rdc=true -DWIDE); then fail "long double was offered to other files"; fi
for line in 5 7; do expect "offered.cpp:$line: error: heddle: a kernel uses long double" "$output"; done

start_file pointer.cpp
kernel pointer.cpp callback '' 'x[i] = ((double (*)(double))p)(x[i])'
if output=$(compile pointer.cpp); then fail "a call of the host's function was accepted"; fi
expect 'function pointer' "$output"
expect 'callback(' "$output"
