// Running a task on the calling thread, or on all of them where that pays.
#pragma once

#include "core/queue/checks.hpp"

namespace heddle::detail {

void run_on_host(const host_job& job, bool may_use_threads);

}  // namespace heddle::detail
