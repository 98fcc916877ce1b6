// A client of Heddle 0.2: complex numbers, vectors, maths functions and a scatter sum.
#include <heddle/heddle.hpp>
#include <heddle/math.hpp>
#include <heddle/scatter.hpp>
#include <vector>

namespace hd = heddle;

int main() {
  const hd::queue q{hd::device::select()};
  hd::array<double> cells{q, 2};
  hd::fill(q, cells, 0.0);
  const hd::vec<double, 2> step{3, 4};
  const hd::complex<double> z{0, 2};
  hd::scatter_sum(q, hd::between(1, 5), cells, HEDDLE_KERNEL((int i, hd::scatter_view<double> sums) {
                    sums[i % 2] += i * norm(step) + (z * z).real() * hd::math::exp(0.0);
                  }),
                  {.largest_term = 16});
  return hd::to_vector(q, cells) == std::vector{22.0, 12.0} ? 0 : 1;
}
