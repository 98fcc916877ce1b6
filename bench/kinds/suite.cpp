#include "suite.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <map>

namespace bench::kinds {
namespace {

constexpr target for_mean = speed_at_least(1);
constexpr target for_each_kernel = speed_at_least(0.8);

struct kernel {
  void (*run)(const trial&);
  const char* gpu_case;
};

std::map<std::string, kernel>& kernels() {
  static std::map<std::string, kernel> all;
  return all;
}

/// Repeats the step until a timing is long enough to trust, so the suite takes much the same time on any
/// machine. The harness's warm-up round finds the count.
contender paced(const std::string& name, const std::function<void()>& step,
                const std::function<void()>& wait) {
  constexpr double enough = 0.012;
  const auto seconds_for = [step, wait](int steps) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < steps; ++i) step();
    wait();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  return {.name = name, .run = {}, .timed_run = [seconds_for, steps = 0]() mutable {
            if (steps == 0) {
              seconds_for(1);
              for (steps = 1; seconds_for(steps) < enough;) steps *= 2;
            }
            return seconds_for(steps) / steps;
          }};
}

bool is_in(std::string_view part, const std::string& name) {
  return part.empty() || name == part || name.starts_with(std::string{part} + '/');
}

void require_known(std::string_view part) {
  std::string names;
  for (const auto& each : kernels()) {
    if (is_in(part, each.first)) return;
    names += ' ' + each.first;
  }
  require(false, "there is no such group or kernel. The kernels are" + names);
}

void run_on(const hd::queue& q, const std::string& suite, std::string_view part) {
  std::vector<double> speeds;
  bool complete = true;
  for (const auto& entry : kernels()) {
    const kernel& each = entry.second;
    const trial one{suite + '/' + entry.first, q};
    const bool elsewhere = one.on_gpu() && each.gpu_case != nullptr;
    if (!is_in(part, entry.first) || (!elsewhere && each.run == nullptr)) continue;
    const auto found = elsewhere ? speeds_of_case(each.gpu_case) : run_part(one.name, [&] { each.run(one); });
    complete &= !found.empty();
    speeds.insert(speeds.end(), found.begin(), found.end());
  }
  require(complete, "a kernel gave no figure, so there is no mean");
  if (speeds.empty()) skip("it isn't timed on this device");
  if (part.empty()) {
    summarise(suite, speeds, for_mean, for_each_kernel);
  } else if (speeds.size() > 1) {
    summarise(suite + '/' + std::string{part}, speeds, {});
  }
}

void on_threads(std::string_view part) {
  require_known(part);
  run_on(hd::queue{hd::device::select("threads")}, "cpu-kinds", part);
}

void on_cuda(std::string_view part) {
  require_known(part);
  run_on(gpu_queue(), "gpu-kinds", part);
}

void on_both(std::string_view part) {
  require_known(part);
  run_part("cpu-kinds", [&] { on_threads(part); });
  run_part("gpu-kinds", [&] { on_cuda(part); });
}

const add_suite both_suite{"kinds", on_both, true};
const add_suite cpu_suite{"cpu-kinds", on_threads, false};
const add_suite gpu_suite{"gpu-kinds", on_cuda, false};

}  // namespace

template <class Number>
void trial::randomise(Number* first, index_t count, std::uint64_t seed) const {
  constexpr int digits = std::numeric_limits<Number>::digits;
  constexpr Number unit = Number{1} / static_cast<Number>(std::int64_t{1} << digits);
  std::vector<Number> values(count);
  for (index_t i = 0; i < count; ++i)
    values[i] = unit * static_cast<Number>(static_cast<std::int64_t>(random_bits(i, seed) >> (64 - digits)));
  auto to = hd::array<Number>::adopt(q, first, count);
  // The threads touch their own shares first, which places the pages.
  hd::fill(q, to, Number{});
  hd::copy(q, values, to);
  q.wait();
}

template <class Number>
answer trial::answer_at(Number* first, index_t count) const {
  const auto spoil = [this, first, count] {
    auto values = hd::array<Number>::adopt(q, first, count);
    hd::fill(q, values, Number{-77});
    q.wait();
  };
  const auto read = [this, first, count] {
    const auto values = hd::array<Number>::adopt(q, first, count);
    const std::vector<Number> copy = hd::to_vector(q, values);
    return std::vector<double>(copy.begin(), copy.end());
  };
  return {spoil, read};
}

template void trial::randomise(float*, index_t, std::uint64_t) const;
template void trial::randomise(double*, index_t, std::uint64_t) const;
template answer trial::answer_at(int*, index_t) const;
template answer trial::answer_at(float*, index_t) const;
template answer trial::answer_at(double*, index_t) const;

void trial::time_beside(const forms& baselines, const forms& peers, const answer& result, double tolerance,
                        const std::function<void()>& step) const {
  const auto waiter = [](const form& each) { return each.wait != nullptr ? each.wait : +[] {}; };
  comparison timed{.name = name,
                   .heddle = paced("Heddle", step, [this] { q.wait(); }),
                   .baselines = {},
                   .goal = for_each_kernel,
                   .rounds = 9};
  for (const form& each : baselines) timed.baselines.push_back(paced(each.name, each.step, waiter(each)));
  for (const form& each : peers) timed.peers.push_back(paced(each.name, each.step, waiter(each)));
  result.spoil();
  compare(timed);

  result.spoil();
  step();
  const std::vector<double> ours = result.read();
  const auto close = [&](double a, double b) {
    return std::fabs(a - b) <= tolerance * std::max(1.0, std::fabs(b));
  };
  for (const form& each : baselines + peers) {
    result.spoil();
    each.step();
    waiter(each)();
    require(std::ranges::equal(ours, result.read(), close),
            "Heddle's result differs from that of " + each.name);
  }
}

add_kernel::add_kernel(const char* name, void (*run)(const trial&), const char* gpu_case) noexcept {
  kernels()[name] = {run, gpu_case};
}

}  // namespace bench::kinds
