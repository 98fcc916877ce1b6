// Work that nothing waits for.
#pragma once

#include <functional>

namespace heddle::os {

/// One thread runs these jobs in turn, and drops whatever they throw. At exit the process waits for the one
/// that is running, so that it leaves no files or children behind, and drops the rest. So does a fork's
/// child.
void run_in_background(std::function<void()> job);

}  // namespace heddle::os
