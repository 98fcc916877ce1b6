// The memory through which a vendor's kernels count their blocks and report a failed check.
#pragma once

#include <exception>

#include "core/memory/block.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

class queue_state;

/// Serves one queue or one native graph: kernels that share a monitor never run at the same time.
class monitor {
 public:
  /// Ready after the work that it adds to `q`.
  monitor(queue_state& q, source_location where);

  native_context context(void* stream, void* scratch, const site& kernel) const;

  bool failed() const { return __atomic_load_n(&report().complete, __ATOMIC_ACQUIRE) != 0; }
  /// The failure, if there is one. Clears it for the work that follows on `q`.
  std::exception_ptr take_failure(queue_state& q);

  block& counters() const { return *counters_; }
  block& report_memory() const { return *report_; }

 private:
  failure_report& report() const { return *reinterpret_cast<failure_report*>(report_->address); }
  unsigned* claim() const { return reinterpret_cast<unsigned*>(counters_->address); }

  block_hold counters_;
  block_hold report_;
};

}  // namespace heddle::detail
