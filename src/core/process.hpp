// What becomes of the queues when the process forks or ends.
#pragma once

namespace heddle::detail {

struct device_state;

/// Has the process look for failures that nothing waited for when it ends. Call it once the device has made
/// its first queue, so that this happens before the vendor's runtime shuts down.
void check_queues_at_exit(device_state& device);

/// Turns this process's exit status into a failing one, unless it is that already.
void fail_at_exit() noexcept;

}  // namespace heddle::detail
