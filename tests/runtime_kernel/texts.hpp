// Kernels that between them use all that a text may. They run on each device, and are compiled for absent
// GPUs.
#pragma once

#include <heddle/runtime_kernel.hpp>

#include "fixtures.hpp"

struct loop_text {
  const char* name;
  const char* parameters;
  const char* body;
  const char* preamble = "";

  hd::runtime_kernel kernel() const { return {name, parameters, body, preamble}; }
};

inline constexpr loop_text saxpy_text{"saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];"};

inline constexpr loop_text maths_text{"maths", "float x, double y, int k, double* out", R"(
  static_assert(sizeof(sqrt(x)) == 4 && sizeof(sqrt(k)) == 8 && sizeof(pow(x, y)) == 8);
  const double all[] = {
      acos(x), acosh(y), asin(x), asinh(y), atan(x), atanh(x), cbrt(y), ceil(y), cos(x), cosh(y), erf(x),
      erfc(x), exp(y), exp2(k), expm1(x), fabs(-x), floor(y), lgamma(y), log(y), log10(y), log1p(x), log2(y),
      nearbyint(y), rint(y), round(y), sinf(x), sinh(y), std::sqrt(k), tan(x), tanh(y), tgamma(y), trunc(-y),
      atan2(x, y), copysign(y, -x), fdim(y, x), fmax(x, NAN), fmin(x, y), fmod(y, 2), hypot(3, k), pow(y, k),
      nextafter(x, 1.0f), remainder(y, 2), fma(x, y, k), ldexp(x, k), rsqrt(k), abs(-y), 1.0 * abs(-k),
      std::min(x, y), max(x, k), 1.0 * clamp(k, 1, 3), M_PI, sqrt(pair{9, 16}), twice<double>(y),
      1.0 * (isnan(NAN) + 2 * isinf(-INFINITY) + 4 * isfinite(y) + 8 * signbit(-0.0f) + 16 * isnan(x)),
      1.0 * bit_cast<std::uint32_t>(x)};
  int at = 0;
  HEDDLE_UNROLL
  for (const double each : all) out[at++] = each;)",
                                      R"(
  constexpr int factors[] = {1, 2};
  struct pair { double a, b; double sum() const { return a + b; } };
  HEDDLE_FUNCTION double sqrt(pair p) { return sqrt(p.sum()); }
  template <class T> T twice(T x) { return factors[x > 0] * x; })"};

inline constexpr loop_text atomics_text{"atomics", "int* small, uint64_t* large, float* single, double* real",
                                        R"(
  const int k = int(i);
  hd::atomic_ref{small[0]}.fetch_add(1);
  atomic_ref{small[1]} -= 2;
  atomicMin(&small[2], 5 - k);
  atomic_ref{small[3]}.fetch_max(k);
  atomic_ref{small[4]} &= ~(1 << k % 8);
  if (atomicCAS(&small[5], 0, 7) == 0) ++atomic_ref{small[6]};
  atomicAdd(large, uint64_t{1} << 33);
  atomicOr(large + 1, uint64_t{1} << i % 64);
  atomic_ref{large[2]}.fetch_xor(i == 3 ? 9 : 0);
  atomicAdd(large + 3, atomicExch(large + 4, 1));
  atomicAdd(single, 0.5f);
  atomic_ref{single[1]}.fetch_max(i == 77 ? NAN : k);
  atomic_ref{real[0]}.fetch_sub(0.25);
  atomic_ref{real[1]}.fetch_min(-0.5 * k);)"};

inline constexpr loop_text checks_text{
    "checked", "index_t bad, int* out", "if (!is_good(i, bad)) return;\nout[i] = 1;",
    "bool is_good(index_t i, index_t bad) {\n  return HEDDLE_CHECK(i != bad);\n}"};

inline constexpr loop_text halves_text{
    "halves", "const double* from, float16* to, float* back",
    "to[i] = from[i]; float16 sum = to[i]; sum += 1; back[i] = sqrt(sum * sum);"};

inline constexpr loop_text layout_text{"layout",
                                       "int first, wide second, char third, tail fourth, int64_t* out", R"(
  out[0] = first; out[1] = second.a; out[2] = second.b; out[3] = third;
  out[4] = *fourth.pointer; out[5] = fourth.x; out[6] = fourth.y;)",
                                       R"(
  struct alignas(16) wide { int64_t a, b; };
  struct tail { const int* pointer; uint8_t x, y; };)"};

inline constexpr const char* whole_text = R"(
namespace tiles {
template <class T>
__global__ void reverse(T* __restrict__ data, const int count, unsigned[]) {
  __shared__ int last[4];
  extern __shared__ int staged[];
  if (threadIdx.x < 4) last[threadIdx.x] = count - 1;
  for (int k = threadIdx.x; k < count; k += blockDim.x) staged[k] = data[k];
  __syncthreads();
  for (int k = threadIdx.x; k < count; k += blockDim.x) data[k] = staged[last[k % 4] - k];
}
}

extern "C" __global__ void __launch_bounds__(128) number(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int at = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[at] = at;
})";
