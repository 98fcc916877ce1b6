// Running other programs.
#pragma once

#include <string>
#include <vector>

namespace heddle::os {

struct program_result {
  std::string obstacle;  ///< Why it didn't start, or empty.
  bool failed = false;
  std::string output;  ///< Standard output and standard error, in English.
};
/// Runs a program from PATH, with no shell, and waits for it.
program_result run_program(const std::vector<std::string>& command);

/// Replaces this process with a program that lies beside it. Throws `std::filesystem::filesystem_error`,
/// which holds that program's path, if it can't.
[[noreturn]] void become_sibling(const std::string& name, char** arguments);

}  // namespace heddle::os
