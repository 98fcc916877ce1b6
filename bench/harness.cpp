#include "harness.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

struct skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct known_case {
  std::function<void(std::string_view part)> run;
  bool has_parts = false;
  bool runs_by_default = true;
};

struct session {
  std::map<std::string, known_case> cases;
  bool json = false;
  int missed = 0;
  bool failed = false;
  /// What `compare` returned in each case that has ended, and in the present one.
  std::map<std::string, std::vector<double>> finished;
  std::vector<double> speeds;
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
      fmt::format("{:<32} {:>11}  {:>11} {:<26} {} {:.3f} x", result.what.name,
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
    fmt::print("{:<32} {}: {}\n", name, what, why);
  }
}

/// Splits `NAME/PART`.
std::pair<std::string, std::string> name_and_part(const std::string& whole) {
  const std::size_t slash = whole.find('/');
  return {whole.substr(0, slash), slash == std::string::npos ? "" : whole.substr(slash + 1)};
}

/// Empty if the command line may name this.
std::string objection_to(const std::string& whole) {
  const auto [name, part] = name_and_part(whole);
  const auto found = current().cases.find(name);
  if (found != current().cases.end() && (part.empty() || found->second.has_parts)) return "";
  std::string message = whole + " isn't a case. The cases are";
  for (const auto& each : current().cases) message += ' ' + each.first;
  return message;
}

std::vector<double> run_case(const std::string& whole) {
  const auto named = name_and_part(whole);
  return run_part(whole, [&] { current().cases.at(named.first).run(named.second); });
}

int run(int argc, char** argv) {
  std::vector<std::string> chosen;
  CLI::App app{
      "Times Heddle beside its baselines. Exits with 1 if a target is missed, and 2 if a result is wrong."};
  app.add_option("CASE", chosen, "The cases to run, or parts of them as NAME/PART (default: all)")
      ->check(objection_to);
  app.add_flag("--json", current().json, "Print one object a line");
  CLI11_PARSE(app, argc, argv);
  for (const hd::device& each : hd::devices()) {
    const hd::device_info info = each.info();
    if (each.policy() == hd::policy::sequential) continue;
    const std::string what =
        fmt::format("{}, {} {}", info.name, info.multiprocessors,
                    each.policy() == hd::policy::threads ? "threads" : "multiprocessors");
    note(each.name(), "hardware", what.c_str());
  }
  if (!current().json) fmt::print("{:<32} {:>11}  {:>11}\n", "case", "Heddle", "baseline");
  for (const std::string& name : chosen) run_case(name);
  for (const auto& [name, each] : current().cases) {
    if (chosen.empty() && each.runs_by_default) speeds_of_case(name);
  }
  if (current().failed) return 2;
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
  current().speeds.push_back(result.speed());
  return result.speed();
}

std::vector<double> run_part(const std::string& name, const std::function<void()>& run) {
  std::string outer_lines = std::exchange(current().lines, {});
  std::vector<double> outer_speeds = std::exchange(current().speeds, {});
  std::vector<double> speeds;
  try {
    run();
    fmt::print("{}", current().lines);
    speeds = current().speeds;
  } catch (const skipped& why) {
    note(name, "skipped", why.what());
  } catch (const std::exception& why) {
    note(name, "failed", why.what());
    current().failed = true;
  }
  std::fflush(stdout);
  for (const hd::device& each : hd::devices()) hd::trim(each);
  current().lines = std::move(outer_lines);
  current().speeds = std::move(outer_speeds);
  current().finished[name] = speeds;
  return speeds;
}

std::vector<double> speeds_of_case(const std::string& name) {
  const auto found = current().finished.find(name);
  return found != current().finished.end() ? found->second : run_case(name);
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
                           : fmt::format("{:<32} {} speed {:.3f} x{}\n", name, what, speed, verdict);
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

add_case::add_case(const char* name, void (*run)()) noexcept {
  current().cases[name] = {[run](std::string_view /*part*/) { run(); }};
}

add_suite::add_suite(const char* name, void (*run)(std::string_view), bool runs_by_default) noexcept {
  current().cases[name] = {run, true, runs_by_default};
}

}  // namespace bench

int main(int argc, char** argv) try { return bench::run(argc, argv); } catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
