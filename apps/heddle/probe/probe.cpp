#include "probe/probe.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <vector>

namespace hd = heddle;

namespace command {
namespace {

/// The median time of one `step`, from batches that each end with a wait.
double seconds_for(const hd::queue& q, int batch, const std::function<void()>& step) {
  using clock = std::chrono::steady_clock;
  step();
  q.wait();
  std::vector<double> times;
  const auto deadline = clock::now() + std::chrono::milliseconds{150};
  while (times.size() < 3 || clock::now() < deadline) {
    const auto start = clock::now();
    for (int i = 0; i < batch; ++i) step();
    q.wait();
    times.push_back(std::chrono::duration<double>{clock::now() - start}.count() / batch);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void triad(const hd::queue& q, hd::view<double> a, hd::view<const double> b, hd::view<const double> c) {
  hd::for_each(q, a.size(), HEDDLE_KERNEL((hd::index_t i) { a[i] = b[i] + 2 * c[i]; }), {.name = "triad"});
}

double dot(const hd::queue& q, hd::view<const double> a, hd::view<const double> b) {
  const auto term = HEDDLE_KERNEL((hd::index_t i) { return a[i] * b[i]; });
  return hd::reduce(q, a.size(), hd::op::sum<double>{}, term, {.name = "dot"}).get();
}

/// Small whole numbers, whose sums are exact in any order.
hd::array<double> pattern(const hd::queue& q, hd::index_t n, hd::index_t period) {
  hd::array<double> result{q, n};
  const auto values = hd::out(q, result);
  hd::for_each(q, n, HEDDLE_KERNEL((hd::index_t i) { values[i] = static_cast<double>(1 + (i & (period - 1))); }));
  return result;
}

delivery::transfer_rates transfer_rates(const hd::queue& q, hd::array<double>& on_device, hd::memory kind) {
  const hd::index_t n = std::min(on_device.size(), hd::index_t{1} << 24);
  hd::array<double> on_host{q, n, {.kind = kind}};
  const auto part = hd::inout(q, on_device).sub({n});
  const double bytes = sizeof(double) * static_cast<double>(n);
  const double download = bytes / seconds_for(q, 1, [&] { hd::copy(q, part, on_host); });
  return {.upload = bytes / seconds_for(q, 1, [&] { hd::copy(q, on_host, part); }), .download = download};
}

}  // namespace

delivery probe(const hd::queue& q) {
  const hd::device_info info = q.device().info();
  const bool is_cpu = q.policy() == hd::policy::sequential || q.policy() == hd::policy::threads;
  // Far past any cache, unless that would crowd the device or take long.
  hd::index_t n = hd::index_t{1} << (q.policy() == hd::policy::sim ? 18 : 25);
  while (n > 4096 && 8 * sizeof(double) * static_cast<std::size_t>(n) > info.free_memory) n /= 2;
  const double bytes = sizeof(double) * static_cast<double>(n);
  const int batch = info.warp_size > 1 ? 10 : 1;

  hd::array<double> a{q, n};
  const hd::array<double> b = pattern(q, n, 4);
  const hd::array<double> c = pattern(q, n, 2);
  const auto bs = hd::in(q, b);
  const auto cs = hd::in(q, c);
  const auto as = hd::out(q, a);

  delivery result;
  double sum = 0;
  result.copy_rate = 2 * bytes / seconds_for(q, batch, [&] { hd::copy(q, b, a); });
  result.triad_rate = 3 * bytes / seconds_for(q, batch, [&] { triad(q, as, bs, cs); });
  result.dot_rate = 2 * bytes / seconds_for(q, batch, [&] { sum = dot(q, hd::in(q, a), bs); });
  // Every four elements give 3 * 1 + 6 * 2 + 5 * 3 + 8 * 4.
  if (4 * sum != 62 * static_cast<double>(n))
    throw std::runtime_error{q.device().name() + " computed a wrong sum"};

  const auto few = as.sub({256});
  const auto some = bs.sub({4096});
  result.launch_seconds = seconds_for(q, 200, [&] { triad(q, few, bs, cs); });
  result.reduction_seconds = seconds_for(q, 50, [&] { dot(q, some, cs); });
  if (!is_cpu) {
    result.ordinary = transfer_rates(q, a, hd::memory::host);
    result.pinned = transfer_rates(q, a, hd::memory::pinned);
  }
  return result;
}

}  // namespace command
