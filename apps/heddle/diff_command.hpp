#pragma once

#include <string>

#include "output.hpp"

namespace command {

/// `heddle diff`: compares two files that HEDDLE_DIGEST named, and prints where the runs first part.
exit_status run_diff(const std::string& first, const std::string& second);

}  // namespace command
