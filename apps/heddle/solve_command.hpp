#pragma once

#include <optional>
#include <string>
#include <vector>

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
};

/// The devices that a --device option asks for.
std::vector<heddle::device> devices_named(const std::string& name);

/// Solves on each device asked for, and prints a row for each. Throws for a fault that is no one device's.
exit_status run_solve(const solve_request& request);

}  // namespace command
