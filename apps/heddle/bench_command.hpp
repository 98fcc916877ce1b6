#pragma once

#include <string>

namespace command {

/// `heddle bench`: measures what a device delivers. `device` is a name, empty for the default, or "all".
void run_bench(const std::string& device, bool json);

}  // namespace command
