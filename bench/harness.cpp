#include "harness.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace bench {
namespace {

struct skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct session {
  std::map<std::string, void (*)()> cases;
  bool json = false;
  int missed = 0;
  /// A case's lines, held back until its results have been checked.
  std::string lines;
};

session& current() {
  static session one;
  return one;
}

double quantile(std::vector<double> all, double share) {
  std::ranges::sort(all);
  return all[static_cast<std::size_t>(std::lround(share * static_cast<double>(all.size() - 1)))];
}

struct timings {
  const contender* of;
  std::vector<double> seconds{};  ///< Round by round.

  double median() const { return quantile(seconds, 0.5); }
  /// The width of the middle half, as a share of the median.
  double spread() const { return (quantile(seconds, 0.75) - quantile(seconds, 0.25)) / median(); }
};

double time_once(const contender& who) {
  if (who.prepare) who.prepare();
  if (who.timed_run) return who.timed_run();
  const auto start = std::chrono::steady_clock::now();
  who.run();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

std::string figure(const comparison& what, const timings& timed) {
  const double seconds = timed.median();
  if (what.bytes > 0) return fmt::format("{:.4g} GB/s", what.bytes / seconds / 1e9);
  if (seconds < 1e-3) return fmt::format("{:.4g} us", seconds * 1e6);
  return fmt::format("{:.4g} ms", seconds * 1e3);
}

struct outcome {
  const comparison& what;
  const timings& ours;
  const timings& baseline;
  std::span<const timings> peers;

  /// A machine's speed drifts, so each timing is compared with the one taken beside it.
  double speed() const {
    std::vector<double> ratios(ours.seconds.size());
    std::ranges::transform(baseline.seconds, ours.seconds, ratios.begin(), std::divides{});
    return quantile(ratios, 0.5);
  }
  bool met() const { return speed() >= what.goal.speed; }
};

std::string as_json(const outcome& result) {
  const auto describe = [](const timings& timed) {
    return nlohmann::ordered_json{
        {"name", timed.of->name}, {"seconds", timed.median()}, {"spread", timed.spread()}};
  };
  nlohmann::ordered_json row{{"case", result.what.name},
                             {"heddle", describe(result.ours)},
                             {"baseline", describe(result.baseline)},
                             {"peers", nlohmann::json::array()},
                             {"bytes", result.what.bytes},
                             {"speed_ratio", result.speed()},
                             {"target", result.what.goal.speed},
                             {"met", result.met()}};
  for (const timings& peer : result.peers) row["peers"].push_back(describe(peer));
  return row.dump() + '\n';
}

std::string as_text(const outcome& result) {
  const target goal = result.what.goal;
  const auto ratio = [&](double speed) { return goal.stated_as_time ? 1 / speed : speed; };
  std::string line =
      fmt::format("{:<24} {:>11}  {:>11} {:<26} {} {:.3f} x", result.what.name,
                  figure(result.what, result.ours), figure(result.what, result.baseline),
                  result.baseline.of->name, goal.stated_as_time ? "time " : "speed", ratio(result.speed()));
  if (goal.speed > 0)
    line += fmt::format(", target {:.3g}: {}", ratio(goal.speed), result.met() ? "met" : "MISSED");
  line +=
      fmt::format(" (spread {:.1f}%, {:.1f}%)", 100 * result.ours.spread(), 100 * result.baseline.spread());
  for (const timings& peer : result.peers)
    line += fmt::format("; {} {}", peer.of->name, figure(result.what, peer));
  return line + '\n';
}

void note(const std::string& name, const char* what, const char* why) {
  if (current().json) {
    fmt::print("{}\n", nlohmann::ordered_json{{"case", name}, {what, why}}.dump());
  } else {
    fmt::print("{:<24} {}: {}\n", name, what, why);
  }
}

/// Returns whether the case's results were right.
bool run_case(const std::string& name) {
  bool right = true;
  try {
    current().lines.clear();
    current().cases.at(name)();
    fmt::print("{}", current().lines);
  } catch (const skipped& why) {
    note(name, "skipped", why.what());
  } catch (const std::exception& why) {
    note(name, "failed", why.what());
    right = false;
  }
  std::fflush(stdout);
  for (const hd::device& each : hd::devices()) hd::trim(each);
  return right;
}

int run(int argc, char** argv) {
  std::vector<std::string> chosen;
  CLI::App app{
      "Times Heddle beside its baselines. Exits with 1 if a target is missed, and 2 if a result is wrong."};
  app.add_option("CASE", chosen, "The cases to run (default: all)")->check(CLI::IsMember(current().cases));
  app.add_flag("--json", current().json, "Print one object a line");
  CLI11_PARSE(app, argc, argv);
  if (chosen.empty()) {
    for (const auto& [name, function] : current().cases) chosen.push_back(name);
  }
  for (const hd::device& each : hd::devices()) {
    const hd::device_info info = each.info();
    if (each.policy() == hd::policy::sequential) continue;
    const std::string what =
        fmt::format("{}, {} {}", info.name, info.multiprocessors,
                    each.policy() == hd::policy::threads ? "threads" : "multiprocessors");
    note(each.name(), "hardware", what.c_str());
  }
  if (!current().json) fmt::print("{:<24} {:>11}  {:>11}\n", "case", "Heddle", "baseline");
  bool right = true;
  for (const std::string& name : chosen) right &= run_case(name);
  if (!right) return 2;
  return current().missed > 0 ? 1 : 0;
}

}  // namespace

double compare(const comparison& what) {
  std::vector<timings> all{{&what.heddle}};
  for (const contender& each : what.baselines) all.push_back({&each});
  for (const contender& each : what.peers) all.push_back({&each});
  for (int round = -1; round < what.rounds; ++round) {
    for (timings& each : all) {
      const double seconds = time_once(*each.of) / what.operations;
      if (round >= 0) each.seconds.push_back(seconds);
    }
  }
  const auto baselines = std::span{all}.subspan(1, what.baselines.size());
  const outcome result{what, all.front(), *std::ranges::min_element(baselines, {}, &timings::median),
                       std::span{all}.last(what.peers.size())};
  if (!result.met()) ++current().missed;
  current().lines += current().json ? as_json(result) : as_text(result);
  return result.speed();
}

void summarise(const std::string& name, const std::vector<double>& speeds, target for_mean,
               target for_least) {
  double mean = 1;
  for (const double each : speeds) mean *= std::pow(each, 1 / static_cast<double>(speeds.size()));
  const auto report = [&](const char* what, double speed, target goal) {
    const bool met = speed >= goal.speed;
    if (!met) ++current().missed;
    const nlohmann::ordered_json row{
        {"case", name}, {"summary", what}, {"speed_ratio", speed}, {"target", goal.speed}, {"met", met}};
    const std::string verdict =
        goal.speed > 0 ? fmt::format(", target {:.3g}: {}", goal.speed, met ? "met" : "MISSED") : "";
    current().lines += current().json
                           ? row.dump() + '\n'
                           : fmt::format("{:<24} {} speed {:.3f} x{}\n", name, what, speed, verdict);
  };
  report("geometric mean", mean, for_mean);
  report("worst", std::ranges::min(speeds), for_least);
}

void require(bool holds, std::string_view what) {
  if (!holds) throw std::runtime_error{std::string{what}};
}

void skip(std::string_view why) { throw skipped{std::string{why}}; }

hd::queue gpu_queue() {
  const std::vector<hd::device> found = hd::devices(hd::policy::cuda);
  if (found.empty()) skip("it needs a CUDA device");
  return hd::queue{found.front()};
}

add_case::add_case(const char* name, void (*run)()) noexcept { current().cases[name] = run; }

}  // namespace bench

int main(int argc, char** argv) try { return bench::run(argc, argv); } catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
