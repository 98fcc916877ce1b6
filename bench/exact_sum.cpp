// Dot products by op::exact_sum, beside the same by op::sum.
#include <cmath>
#include <heddle/exact_sum.hpp>

#include "data.hpp"

namespace bench {
namespace {

struct product_at {
  hd::view<const double> x;
  hd::view<const double> y;
  HEDDLE_FUNCTION double operator()(hd::index_t i) const { return x[i] * y[i]; }
};

/// Gives each element a random sign, and scales it down by a random power of two below 2^`binades`.
struct scatter {
  hd::view<double> x;
  int binades;
  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    const std::uint64_t bits = random_bits(i, 3);
    x[i] = std::ldexp(bits % 2 == 0 ? x[i] : -x[i], -static_cast<int>(bits / 2 % binades));
  }
};

void dot_case(const char* name, const hd::queue& q, int n, int binades, target goal = {}) {
  auto x = random_array<double>(q, {n}, 1);
  const auto y = random_array<double>(q, {n}, 2);
  hd::for_each(q, n, scatter{hd::inout(q, x), binades});
  const product_at kernel{hd::in(q, x), hd::in(q, y)};
  const int times = n < 1 << 20 ? 100 : 3;
  double exact = 0;
  double rounded = 0;
  compare({.name = name,
           .heddle = repeated("op::exact_sum", q, times,
                              [&] { exact = hd::reduce(q, n, hd::op::exact_sum<double>{}, kernel).get(); }),
           .baselines = {repeated("op::sum", q, times,
                                  [&] { rounded = hd::reduce(q, n, hd::op::sum<double>{}, kernel).get(); })},
           .goal = goal,
           .operations = times});
  require(std::fabs(exact / rounded - 1) < 1e-10, "the dot products differ");
}

const add_case on_gpu{"exact-dot", [] {
                        const hd::queue q = gpu_queue();
                        dot_case("exact-dot", q, 1 << 27, 1, time_at_most(1.5));
                        dot_case("exact-dot/40-binades", q, 1 << 27, 40);
                        dot_case("exact-dot/600-binades", q, 1 << 27, 600);
                        dot_case("exact-dot/4096", q, 4096, 1);
                      }};

const add_case on_cpu{"cpu-exact-dot", [] {
                        const hd::queue q{hd::device::select("threads")};
                        dot_case("cpu-exact-dot", q, 1 << 26, 1);
                        dot_case("cpu-exact-dot/600-binades", q, 1 << 26, 600);
                      }};

}  // namespace
}  // namespace bench
