// Whole programs: the solver beside CuPy's, the Python package, the heat example, sim, and the compiler.
#include <sys/wait.h>

#include <cmath>
#include <cstdio>
#include <iterator>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "harness.hpp"
#include "matrix/poisson.hpp"
#include "solver/solve.hpp"

namespace bench {
namespace {

constexpr int skipped_status = 77;

std::string source(const char* name) { return std::string{HEDDLE_BENCH_SOURCES} + '/' + name; }

/// What a program prints. The case is skipped with `needs` if the program says so or isn't there.
std::string output_of(const std::vector<std::string>& words, std::string_view needs) {
  std::string line;
  for (const std::string& word : words) {
    line += " '";
    for (const char c : word) line += c == '\'' ? std::string{R"('\'')"} : std::string{c};
    line += '\'';
  }
  std::FILE* pipe = popen(line.c_str(), "r");  // NOLINT(bugprone-command-processor): every word is quoted.
  require(pipe != nullptr, "can't start a program");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  if (WEXITSTATUS(status) == skipped_status || WEXITSTATUS(status) == 127) skip(needs);
  require(status == 0, words.front() + " failed");
  return output;
}

void conjugate_gradients(const char* name, int side, int iterations, double goal) {
  constexpr int rounds = 7;
  const hd::queue q = gpu_queue();
  std::istringstream cupy{output_of({"python3", source("cupy_cg.py"), std::to_string(side),
                                     std::to_string(iterations), std::to_string(rounds + 1)},
                                    "it needs Python with CuPy and SciPy")};
  double their_residual = 0;
  cupy >> their_residual;
  const command::linear_system system = command::make_system(command::poisson_matrix(side));
  command::solution ours;
  const auto solve = [&] {
    ours = command::solve(q, system, {.tolerance = 0, .max_iterations = iterations});
    return ours.seconds;
  };
  compare({.name = name,
           .heddle = {.name = "heddle solve", .run = {}, .timed_run = solve},
           .baselines = {{.name = "CuPy's stock cg",
                          .run = {},
                          .timed_run = [&] { return *std::istream_iterator<double>{cupy}; }}},
           .goal = speed_at_least(goal),
           .operations = iterations,
           .rounds = rounds});
  require(ours.iterations == iterations, "the solve stopped early");
  require(std::fabs(ours.relative_residual - their_residual) < 1e-6 * their_residual + 1e-13,
          "the residuals differ");
}

/// A case of tensors.py, which prints Heddle's times first. Any other is a peer unless it is a baseline.
void tensors(const char* name, double goal, const std::set<std::string>& baselines, std::string_view needs) {
  constexpr int rounds = 15;
  std::istringstream lines{
      output_of({"python3", source("tensors.py"), name, std::to_string(rounds + 1)}, needs)};
  comparison what{
      .name = name, .heddle = {}, .baselines = {}, .goal = speed_at_least(goal), .rounds = rounds};
  for (std::string who, seconds; std::getline(lines, who, '\t') && std::getline(lines, seconds);) {
    const contender timed{
        .name = who, .run = {}, .timed_run = [in = std::make_shared<std::istringstream>(seconds)] {
          return *std::istream_iterator<double>{*in};
        }};
    if (what.heddle.name.empty()) {
      what.heddle = timed;
    } else {
      (baselines.contains(who) ? what.baselines : what.peers).push_back(timed);
    }
  }
  compare(what);
}

void gpu_tensors(const char* name, double goal, const std::set<std::string>& baselines = {"PyTorch"}) {
  gpu_queue();
  tensors(name, goal, baselines, "it needs Python with Heddle's package, PyTorch and CuPy");
}

/// The number after `label` in a program's output.
double field(const std::string& output, std::string_view label) {
  return std::stod(output.substr(output.find(label) + label.size()));
}

void heat() {
  const hd::queue q = gpu_queue();
  hd::array<double> from{q, 1 << 27};
  hd::fill(q, from, 1.0 / 3);
  hd::array<double> to{q, from.size()};
  const std::string output =
      output_of({HEDDLE_BENCH_HEAT, "4000", "--device", q.device().name()}, "it needs the examples");
  require(std::fabs(field(output, "final sum") / 95.462351583362249 - 1) < 1e-11,
          "heat's sum isn't the published one:\n" + output);
  const double bytes = 16.0 * static_cast<double>(from.size());
  constexpr int copies = 10;
  // Heat's rate over its whole run, as the time that it takes to move as many bytes as the copies do.
  const auto at_heats_rate = [&] { return copies * bytes / (1e9 * field(output, "GB/s")); };
  compare({.name = "heat",
           .heddle = {.name = "heat 4000", .run = {}, .timed_run = at_heats_rate},
           .baselines = {repeated("device-to-device copy", q, copies, [&] { hd::copy(q, from, to); })},
           .goal = speed_at_least(0.8),
           .operations = copies,
           .bytes = bytes});
}

void simulated() {
  constexpr int side = 100;
  constexpr int iterations = 20;
  const command::linear_system system = command::make_system(command::poisson_matrix(side));
  std::set<double> residuals;
  const auto on = [&](const char* device) {
    return contender{.name = device, .run = {}, .timed_run = [&, device] {
                       const command::solution found = command::solve(hd::queue{hd::device::select(device)},
                                                                      system, {.max_iterations = iterations});
                       residuals.insert(found.relative_residual);
                       return found.seconds;
                     }};
  };
  const auto checked = [&] {
    const std::string output =
        output_of({HEDDLE_BENCH_CHECKED_SOLVE, std::to_string(side), std::to_string(iterations)},
                  "it needs the checked solver");
    residuals.insert(field(output, "residual"));
    return field(output, "seconds");
  };
  compare({.name = "sim",
           .heddle = on("sim"),
           .baselines = {on("sequential")},
           .goal = time_at_most(5),
           .operations = iterations,
           .rounds = 5});
  compare({.name = "sim/checked",
           .heddle = {.name = "sim", .run = {}, .timed_run = checked},
           .baselines = {on("sequential")},
           .goal = time_at_most(50),
           .operations = iterations,
           .rounds = 1});
  require(residuals.size() == 1, "the residuals differ");
}

void compile() {
  const auto nvcc = [](const char* name, const char* file) {
    return contender{name, [file] {
                       output_of({HEDDLE_BENCH_NVCC, "-std=c++20", "-O3", "-arch=sm_90", "--extended-lambda",
                                  "--expt-relaxed-constexpr", "-I", source("../include"), "-x", "cu", "-c",
                                  source("compile/") + file, "-o", "/dev/null"},
                                 "it needs nvcc");
                     }};
  };
  compare({.name = "compile",
           .heddle = nvcc("a loop and a reduction", "heddle.cpp"),
           .baselines = {nvcc("an empty CUDA lambda", "empty.cu")},
           .goal = time_at_most(2.5),
           .rounds = 5});
}

const add_case cg_large{"cg-large", [] { conjugate_gradients("cg-large", 200, 200, 1.6); }};
const add_case cg_small{"cg-small", [] { conjugate_gradients("cg-small", 16, 200, 12); }};
const add_case fused_large{"fused-large", [] { gpu_tensors("fused-large", 3.2); }};
const add_case fused_small{"fused-small", [] { gpu_tensors("fused-small", 4); }};
const add_case fused_sum{"fused-sum", [] { gpu_tensors("fused-sum", 2.7); }};
// Both PyTorch and CuPy hand the product straight to cuBLAS.
const add_case matmul{"matmul", [] { gpu_tensors("matmul", 0.98, {"PyTorch", "CuPy"}); }};
const add_case cpu_fused{"cpu-fused",
                         [] { tensors("cpu-fused", 2, {"NumPy"}, "it needs Python with Heddle's package"); }};
const add_case heat_case{"heat", heat};
const add_case sim_case{"sim", simulated};
const add_case compile_case{"compile", compile};

}  // namespace
}  // namespace bench
