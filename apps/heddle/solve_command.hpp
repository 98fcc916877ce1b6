#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "matrix/input_error.hpp"
#include "output.hpp"
#include "solver/solve.hpp"

namespace command {

/// The command line of `heddle solve`.
struct solve_request {
  std::string matrix;
  std::string device;
  std::optional<std::string> rhs;
  std::optional<std::string> output;
  solve_options options;
  bool json = false;
  bool distributed = false;
};

/// Throws unless x can be written to `path`, which must be none of the inputs.
void check_output(const solve_request& request, const std::string& path);
/// Throws unless this many bytes of the host's memory are free.
void check_fits_in_memory(const std::string& matrix, std::uint64_t needed);
/// The refusal of a matrix whose default right-hand side is zero.
input_error zero_row_sums(const std::string& matrix);

/// The devices that a --device option asks for.
std::vector<heddle::device> devices_named(const std::string& name);

/// Solves on each device asked for, and prints a row for each. Throws for a fault that is no one device's.
exit_status run_solve(const solve_request& request);

/// One rank's part in `--distributed`. `heddle` must start without MPI, so there this hands `argv` on to
/// `heddle-mpi`, which is the same program with the real function linked in.
exit_status run_distributed(const solve_request& request, char** argv);

}  // namespace command
