// Adds two vectors, and checks the result with a reduction. HEDDLE_DEVICE chooses the device.
#include <heddle/heddle.hpp>
#include <iostream>
#include <numeric>
#include <vector>

namespace hd = heddle;

int main() try {
  const hd::queue q{hd::device::select()};
  const hd::index_t n = 100'000;

  std::vector<double> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);

  hd::array<double> x{q, n, {.name = "x"}};
  hd::array<double> y{q, n, {.name = "y"}};
  hd::array<double> z{q, n, {.name = "z"}};
  hd::copy(q, numbers, x);
  hd::fill(q, y, 1.0);

  // A kernel captures views, never the arrays themselves.
  auto xs = hd::in(q, x);
  auto ys = hd::in(q, y);
  auto zs = hd::out(q, z);
  hd::for_each(q, n, HEDDLE_KERNEL((hd::index_t i) { zs[i] = xs[i] + ys[i]; }), {.name = "add"});

  auto sums = hd::in(q, z);
  const hd::future<double> total =
      hd::reduce(q, n, hd::op::sum<double>{}, HEDDLE_KERNEL((hd::index_t i) { return sums[i]; }));

  // get() waits for the reduction, and so for all the work before it.
  const auto found = static_cast<hd::index_t>(total.get());
  std::cout << "1 + 2 + ... + " << n << " = " << found << " on " << q.device() << '\n';
  return found == n * (n + 1) / 2 ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
