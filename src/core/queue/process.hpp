// Each device's queues, and what becomes of them when the process forks or ends.
#pragma once

#include <memory>
#include <vector>

namespace heddle::detail {

struct device_state;
class queue_state;

/// When the process ends, it looks through the enrolled queues for failures that nothing waited for.
void enrol(const std::shared_ptr<queue_state>& added);
std::vector<std::shared_ptr<queue_state>> queues_of(device_state& device);

/// Turns this process's exit status into a failing one, unless it is that already.
void fail_at_exit() noexcept;

}  // namespace heddle::detail
