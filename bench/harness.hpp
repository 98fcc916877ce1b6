// Timing Heddle beside its baselines, on the same data and in alternation.
#pragma once

#include <cstdint>
#include <functional>
#include <heddle/heddle.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hd = heddle;

namespace bench {

struct contender {
  std::string name;
  /// Does the operations of one timing, and waits for them.
  std::function<void()> run;
  /// Runs before each timing, and isn't timed.
  std::function<void()> prepare{};
  /// In place of `run`, for one that keeps its own time: gives the seconds.
  std::function<double()> timed_run{};
};

/// The least that the baseline's time over Heddle's may be. Zero is no target.
struct target {
  double speed = 0;
  bool stated_as_time = false;
};
constexpr target speed_at_least(double ratio) { return {ratio, false}; }
constexpr target time_at_most(double ratio) { return {1 / ratio, true}; }

/// A contender that calls `step` this many times, and then waits for the queue.
template <class Step>
contender repeated(std::string name, const hd::queue& q, int times, Step step) {
  return {std::move(name), [q, times, step] {
            for (int i = 0; i < times; ++i) step();
            q.wait();
          }};
}

/// Runs once more before each timing. Otherwise the caches and threads are as the previous contender left
/// them.
inline contender warmed(contender timed) {
  timed.prepare = timed.run;
  return timed;
}

struct comparison {
  std::string name;
  contender heddle;
  /// The fastest is the baseline.
  std::vector<contender> baselines;
  target goal{};
  /// How many operations one timing covers. Figures are for one.
  int operations = 1;
  /// If it isn't zero, the figures are bandwidths.
  double bytes = 0;
  /// Other libraries, shown beside the baseline.
  std::vector<contender> peers{};
  int rounds = 15;
};

/// Runs every contender once to warm up, and then in turn for each round. Reports the medians, and returns
/// the baseline's time over Heddle's.
double compare(const comparison& what);

/// Reports the geometric mean and the least of what `compare` returned for several cases.
void summarise(const std::string& name, const std::vector<double>& speeds, target for_mean,
               target for_least = {});

/// Ends the case as a failure, for a result that is wrong.
void require(bool holds, std::string_view what);
/// Ends the case as skipped.
[[noreturn]] void skip(std::string_view why);

/// A queue on the first CUDA device. Skips the case if there is none.
hd::queue gpu_queue();

/// Declare one at namespace scope to add a case. Cases run in the order of their names.
struct add_case {
  add_case(const char* name, void (*run)()) noexcept;
};

/// Adds a case with parts. `NAME/PART` on the command line calls `run("PART")`, and `NAME` calls `run("")`.
/// One that only repeats parts of another is left out of a run that names no case.
struct add_suite {
  add_suite(const char* name, void (*run)(std::string_view part), bool runs_by_default) noexcept;
};

/// Runs a part of a suite as a case of its own, so that its lines appear as it ends and its failure stops no
/// other part. Gives what each `compare` in it returned, or nothing if it failed or was skipped.
std::vector<double> run_part(const std::string& name, const std::function<void()>& run);
/// The same for a case that `add_case` added. One that has already run isn't run again.
std::vector<double> speeds_of_case(const std::string& name);

/// Well-mixed bits for each index, the same on every device.
HEDDLE_FUNCTION inline std::uint64_t random_bits(hd::index_t i, std::uint64_t seed) {
  std::uint64_t x = (static_cast<std::uint64_t>(i) + (seed << 48U) + 1) * 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

}  // namespace bench
