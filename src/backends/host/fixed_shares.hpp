// The quickest way to start the threads: each runs its own share, and nothing is measured.
#pragma once

#include "backends/host/range_runner.hpp"

namespace heddle::detail {

void run_in_fixed_shares(const host_task& task, const range_runner& work);

}  // namespace heddle::detail
