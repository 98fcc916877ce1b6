// Ports one function of an existing code. Its callers keep their std::vectors, and don't change.
#include <cmath>
#include <heddle/heddle.hpp>
#include <iostream>
#include <vector>

namespace hd = heddle;

namespace {

/// The original: smooths all but the two ends of `signal`, `passes` times.
void smooth(std::vector<double>& signal, const std::vector<double>& weight, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    const std::vector<double> old = signal;
    for (std::size_t i = 1; i + 1 < signal.size(); ++i) {
      signal[i] += weight[i] * (old[i - 1] - 2 * old[i] + old[i + 1]);
    }
  }
}

/// The port. On a GPU, the mirrors copy once each way however many passes there are. On a CPU they are free.
void smooth(const hd::queue& q, std::vector<double>& signal, const std::vector<double>& weight, int passes) {
  const hd::mirror lent_signal{q, signal, hd::access::inout, "signal"};
  const hd::mirror lent_weight{q, weight, hd::access::in, "weight"};
  hd::array<double> copy{q, signal.size(), {.name = "old"}};

  auto now = hd::inout(q, lent_signal);
  auto w = hd::in(q, lent_weight);
  auto old = hd::in(q, copy);
  for (int pass = 0; pass < passes; ++pass) {
    hd::copy(q, lent_signal, copy);
    hd::for_each(q, copy.bounds().grow(-1),
                 HEDDLE_KERNEL((hd::index_t i) { now[i] += w[i] * (old[i - 1] - 2 * old[i] + old[i + 1]); }));
  }
}  // The signal is back in its vector here.

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};

  std::vector<double> expected;
  std::vector<double> weight;
  for (int i = 0; i < 10'000; ++i) {
    expected.push_back(std::sin(i));
    weight.push_back(0.1 * (1 + i % 4));
  }
  std::vector<double> ported = expected;

  smooth(expected, weight, 20);
  smooth(q, ported, weight, 20);
  q.wait();

  // The target is REPRODUCIBLE, so the two agree to the last bit.
  const bool same = ported == expected;
  std::cout << "The port on " << q.device() << (same ? " matches" : " differs from") << " the original\n";
  return same ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
