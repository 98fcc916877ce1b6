#include "solve_command.hpp"

#include <strings.h>

#include <algorithm>
#include <filesystem>
#include <heddle/heddle.hpp>
#include <utility>
#include <vector>

#include "matrix/poisson.hpp"
#include "matrix/read_system.hpp"
#include "matrix/write_vector.hpp"
#include "os/process.hpp"
#include "solve_report.hpp"
#include "solver/conjugate_gradients.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

linear_system load_system(const solve_request& request) {
  const std::optional<std::int64_t> side = poisson_side(request.matrix);
  if (side) check_fits_in_memory(request.matrix, host_bytes(poisson_rows(*side), poisson_nonzeros(*side)));
  sparse_matrix a = side ? poisson_matrix(*side) : read_matrix(request.matrix);
  if (request.rhs) {
    std::vector<double> b = read_vector(*request.rhs, rows(a));
    return make_system(std::move(a), std::move(b));
  }
  linear_system system = make_system(std::move(a));
  if (std::ranges::all_of(system.b, [](double value) { return value == 0; }))
    throw zero_row_sums(request.matrix);
  return system;
}

// Throws if the solve shows that the system can't be solved, which it would on every device alike.
solution solve_on(const heddle::device& device, const linear_system& system, const solve_request& request) {
  status_line status;
  solve_options options = request.options;
  if (heddle::os::standard_error_is_terminal()) {
    options.progress = [&](std::int64_t iterations, double residual) {
      status.show(heddle::formatted("{}: iteration {}, residual {:.1e} of {:g}", device.name(), iterations,
                                    residual, request.options.tolerance));
    };
  }
  solution result = solve(heddle::queue{device}, system, options);
  if (is_failure(result.status)) throw input_error{request.matrix, 0, verdict(result)};
  return result;
}

}  // namespace

void check_output(const solve_request& request, const std::string& path) {
  for (const std::string& input : {request.matrix, request.rhs.value_or("")}) {
    std::error_code absent_file;
    if (std::filesystem::equivalent(path, input, absent_file)) {
      throw input_error{path, 0, "--output would replace an input file. Choose another name"};
    }
  }
  check_writable(path);
}

// Linux grants memory that it doesn't have, and kills the process later, without a word.
void check_fits_in_memory(const std::string& matrix, std::uint64_t needed) {
  const std::uint64_t free = heddle::device::select(heddle::policy::sequential).info().free_memory;
  if (needed > free) {
    throw input_error{matrix, 0,
                      heddle::formatted("too large: it needs about {} of host memory, and {} is free",
                                        format_bytes(needed), format_bytes(free))};
  }
}

input_error zero_row_sums(const std::string& matrix) {
  return {matrix, 0,
          "the matrix is singular: every row sums to zero, so the default b = A * ones is zero. "
          "Give a right-hand side with --rhs"};
}

std::vector<heddle::device> devices_named(const std::string& name) {
  if (::strcasecmp(name.c_str(), "all") == 0) return heddle::devices();
  return {select_device(name)};
}

exit_status run_solve(const solve_request& request) {
  const std::vector<heddle::device> devices = devices_named(request.device);
  if (request.output) check_output(request, *request.output);
  const linear_system system = load_system(request);
  const problem_size size{rows(system.a), nonzeros(system.a)};

  std::optional<solution> first;
  exit_status status = exit_status::success;
  for (const heddle::device& device : devices) {
    try {
      solution result = solve_on(device, system, request);
      if (request.json) {
        print_json_row(device.name(), size, result, solution_hash(result.x));
      } else {
        if (!first) print_heading(request.matrix, size);
        print_row(device.name(), result, solution_hash(result.x));
      }
      if (result.status != outcome::converged) status = std::max(status, exit_status::not_converged);
      if (!first) first = std::move(result);
    } catch (const heddle::error& error) {
      // One device's fault, such as too little memory, doesn't stop the others.
      complain(error.what());
      status = exit_status::refused;
    }
  }
  if (first && first->status != outcome::converged) complain(verdict(*first));
  if (first && request.output) write_vector(*request.output, first->x, "heddle solve: " + verdict(*first));
  return status;
}

}  // namespace command
