// hd::math beside glibc's vector functions on a CPU core, and beside CUDA's own on a GPU.
#include <cmath>
#include <heddle/math.hpp>
#include <string>
#include <vector>

#include "data.hpp"
#include "math_baselines.hpp"

#ifdef __CUDACC__
#include "cuda.hpp"
#endif

namespace bench {
namespace {

#define BENCH_DEFINE(function, ...)                                            \
  template <class T>                                                           \
  struct function##_of {                                                       \
    using real = T;                                                            \
    static constexpr const char* name = #function;                             \
    static constexpr auto narrow_loop = libmvec::function##_loop<T, 256>;      \
    static constexpr auto wide_loop = libmvec::function##_loop<T, 512>;        \
    HEDDLE_FUNCTION HEDDLE_INLINE static T ours(T x, [[maybe_unused]] T y) {   \
      return hd::math::function(__VA_ARGS__);                                  \
    }                                                                          \
    HEDDLE_FUNCTION HEDDLE_INLINE static T theirs(T x, [[maybe_unused]] T y) { \
      return std::function(__VA_ARGS__);                                       \
    }                                                                          \
  };
BENCH_MATH_FUNCTIONS(BENCH_DEFINE)

/// Arguments from 0.01 to 4.
template <class T>
hd::array<T> ordinary(const hd::queue& q, hd::index_t size, std::uint64_t seed) {
  hd::array<T> values = random_array<T>(q, {size}, seed);
  const auto each = hd::inout(q, values);
  hd::for_each(q, size, HEDDLE_KERNEL((hd::index_t i) { each[i] = T{0.01F} + T{3.99F} * each[i]; }));
  return values;
}

template <class F>
std::string label(const char* family) {
  return std::string{family} + '/' + F::name + (sizeof(typename F::real) == 4 ? "-f32" : "-f64");
}

template <class F, class T = F::real>
struct once_each {
  hd::view<const T> x;
  hd::view<const T> y;
  hd::view<T> result;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const { result[i] = F::ours(x[i], y[i]); }
};

template <class F>
struct on_cpu {
  static double speed(target goal) {
    using real = F::real;
    constexpr hd::index_t size = 8192;
    constexpr int times = 50;
    const hd::queue q{hd::device::select("sequential")};
    const auto x = ordinary<real>(q, size, 1);
    const auto y = ordinary<real>(q, size, 2);
    hd::array<real> ours{q, size};
    hd::array<real> theirs{q, size};
    const once_each<F> kernel{hd::in(q, x), hd::in(q, y), hd::out(q, ours)};
    const auto by = [&](const char* name, auto loop) {
      return warmed(repeated(name, q, times, [&, loop] { loop(size, x.data(), y.data(), theirs.data()); }));
    };
    const double ratio =
        compare({.name = label<F>("cpu-math"),
                 .heddle = warmed(repeated("for_each", q, times, [&] { hd::for_each(q, size, kernel); })),
                 .baselines = {by("libmvec, 256 bits", F::narrow_loop), by("libmvec, widest", F::wide_loop)},
                 .goal = goal,
                 .operations = times});
    require_close(q, ours, theirs, 2000 * std::numeric_limits<real>::epsilon());
    return ratio;
  }
};

template <template <class> class Device, class T>
void every_function(const std::string& name, double for_mean, double for_angles) {
  summarise(name,
            {Device<exp_of<T>>::speed({}), Device<log_of<T>>::speed({}), Device<pow_of<T>>::speed({}),
             Device<tanh_of<T>>::speed({}), Device<erf_of<T>>::speed({})},
            speed_at_least(for_mean));
  Device<sin_of<T>>::speed(speed_at_least(for_angles));
  Device<cos_of<T>>::speed(speed_at_least(for_angles));
}

const add_case cpu_case{"cpu-math", [] {
                          every_function<on_cpu, float>("cpu-math/f32", 0.7, 0.4);
                          every_function<on_cpu, double>("cpu-math/f64", 0.7, 0.4);
                        }};

#ifdef __CUDACC__

/// Enough calls for each load that the arithmetic is what takes the time.
template <class F, bool Ours, class T = F::real>
HEDDLE_FUNCTION HEDDLE_INLINE T many_calls(T x, T y, int calls) {
  T total = 0;
  for (int k = 0; k < calls; ++k, x += T{0x1p-10F}) total += Ours ? F::ours(x, y) : F::theirs(x, y);
  return total;
}

template <class F, class T = F::real>
struct many_each {
  once_each<F> arrays;
  int calls;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    arrays.result[i] = many_calls<F, true>(arrays.x[i], arrays.y[i], calls);
  }
};

template <class F, class T>
__global__ void by_cuda(const T* x, const T* y, T* result, int calls) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  result[i] = many_calls<F, false>(x[i], y[i], calls);
}

template <class F>
struct on_gpu {
  static double speed(target goal) {
    using real = F::real;
    constexpr hd::index_t size = 1 << 23;
    constexpr int calls = 128;
    const hd::queue q = gpu_queue();
    const stream s;
    const auto x = ordinary<real>(q, size, 1);
    const auto y = ordinary<real>(q, size, 2);
    hd::array<real> ours{q, size};
    hd::array<real> theirs{q, size};
    const many_each<F> kernel{{hd::in(q, x), hd::in(q, y), hd::out(q, ours)}, calls};
    const auto launch = [&] {
      by_cuda<F><<<blocks_for(size, 256), 256, 0, s>>>(x.data(), y.data(), theirs.data(), calls);
    };
    const double ratio =
        compare({.name = label<F>("math"),
                 .heddle = repeated("for_each", q, 1, [&] { hd::for_each(q, size, kernel); }),
                 .baselines = {s.repeated("CUDA", 1, launch)},
                 .goal = goal});
    require_close(q, ours, theirs, 4000 * calls * std::numeric_limits<real>::epsilon());
    return ratio;
  }
};

const add_case gpu_case{"math", [] {
                          every_function<on_gpu, float>("math/f32", 0.8, 0.8);
                          every_function<on_gpu, double>("math/f64", 0.8, 0.8);
                        }};
#endif

}  // namespace
}  // namespace bench
