#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <exception>
#include <heddle/heddle.hpp>
#include <new>
#include <string>

#include "bench_command.hpp"
#include "diff_command.hpp"
#include "info_command.hpp"
#include "output.hpp"
#include "solve_command.hpp"

namespace command {
namespace {

void add_device_option(CLI::App& subcommand, std::string& device) {
  subcommand
      .add_option("--device", device, "As listed by heddle info. Default: HEDDLE_DEVICE, else the best")
      ->type_name("NAME|all");
}

/// CLI11 would read 010 as octal.
std::int64_t iteration_limit(const std::string& text) {
  std::int64_t limit = -1;
  const char* last = text.data() + text.size();
  if (std::from_chars(text.data(), last, limit).ptr != last || limit < 0)
    throw CLI::ValidationError{"--max-iterations", "must be a whole number from 0 to 2^63 - 1"};
  return limit;
}

void add_solve_options(CLI::App& solve, solve_request& request) {
  const CLI::Validator named{[](const std::string& path) { return path.empty() ? "the name is empty" : ""; },
                             ""};
  solve
      .add_option("MATRIX", request.matrix,
                  "A Matrix Market file, plain or gzipped, or poisson:N for a Laplacian on N^3 points")
      ->required()
      ->check(named)
      ->type_name("");
  add_device_option(solve, request.device);
  solve.add_option("--rhs", request.rhs, "Read b from a Matrix Market file. Default: A * ones")
      ->check(named)
      ->type_name("FILE");
  solve.add_option("--tol", request.options.tolerance, "Stop when |b - A x| <= TOL * |b|. Default: 1e-8")
      ->check(CLI::Number.description(""))
      ->type_name("TOL");
  const auto set_limit = [&](const std::string& text) {
    request.options.max_iterations = iteration_limit(text);
  };
  solve.add_option_function<std::string>("--max-iterations", set_limit, "Default: 10 times the rows")
      ->type_name("N");
  solve.add_option("--output", request.output, "Write x as a Matrix Market file")
      ->check(named)
      ->type_name("FILE");
  solve.add_flag("--json", request.json, "Print one JSON object a line");
  solve.add_flag("--distributed", request.distributed, "Share the rows among the ranks of an MPI job");
  solve.footer("Exit status: 0 converged, 1 did not converge, 2 bad input or usage.");
  solve.callback([&options = request.options] {
    const bool is_fraction = options.tolerance >= 0 && options.tolerance < 1;
    if (!is_fraction) throw CLI::ValidationError{"--tol", "must be at least 0 and below 1, such as 1e-8"};
  });
}

exit_status run_command(int argc, char** argv) {
  CLI::App app{"Lists and measures Heddle's devices, solves sparse systems on them, and compares runs.",
               "heddle"};
  app.set_version_flag("--version", "heddle " + std::string{heddle::version()});
  app.require_subcommand(0, 1);

  bool info_as_json = false;
  CLI::App& info =
      *app.add_subcommand("info", "List every back end and device, and say why any is unavailable");
  info.add_flag("--json", info_as_json, "Print one JSON object");

  solve_request request;
  CLI::App& solve = *app.add_subcommand("solve", "Solve A x = b for a symmetric positive definite matrix A");
  add_solve_options(solve, request);

  std::string bench_device;
  bool bench_as_json = false;
  CLI::App& bench = *app.add_subcommand("bench", "Measure a device's bandwidth, latency and transfers");
  add_device_option(bench, bench_device);
  bench.add_flag("--json", bench_as_json, "Print one JSON object a line");

  std::string digests[2];
  CLI::App& diff = *app.add_subcommand("diff", "Name the first kernel where two runs of a program part");
  diff.add_option("A", digests[0], "A file that a run wrote under HEDDLE_DIGEST=FILE")
      ->required()
      ->type_name("");
  diff.add_option("B", digests[1], "Another run's")->required()->type_name("");
  diff.footer("Exit status: 0 the runs agree, 1 they part, 2 bad input or usage.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return exit_status::success;
  } catch (const CLI::ParseError& error) {
    complain(std::string{error.what()} + "\nRun with --help for the usage.");
    return exit_status::refused;
  }

  if (solve) return request.distributed ? run_distributed(request, argv) : run_solve(request);
  if (diff) return run_diff(digests[0], digests[1]);
  if (bench) {
    run_bench(bench_device, bench_as_json);
    return exit_status::success;
  }
  if (info) {
    run_info(info_as_json);
    return exit_status::success;
  }
  complain("a subcommand is required\n\n" + app.help());
  return exit_status::refused;
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) {
  try {
    return static_cast<int>(command::run_command(argc, argv));
  } catch (const std::bad_alloc&) {
    command::complain("out of host memory: the problem is too large for this machine");
  } catch (const std::exception& error) {
    command::complain(error.what());
  }
  return static_cast<int>(command::exit_status::refused);
}
