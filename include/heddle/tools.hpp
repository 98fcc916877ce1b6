// The compilers and libraries that Heddle looks for as a program runs.
#pragma once

#include <string>
#include <vector>

#include "heddle/config.hpp"

namespace heddle {

struct tool_info {
  /// "compiler" and "blas" serve the CPU, "nvrtc" and "cublas" CUDA, and "hiprtc" HIP. "shipped" is the
  /// folder of kernels that came with the program.
  std::string name;
  bool available = false;
  std::string detail;  ///< What was found, or else why nothing was and how to get it.
};

/// The tools that this build can use, available or not. It loads each one that it finds.
HEDDLE_API std::vector<tool_info> tools();

}  // namespace heddle
