#include "core/queue/monitor.hpp"

#include "core/memory/pool.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/queue_state.hpp"

namespace heddle::detail {

monitor::monitor(queue_state& q, source_location where)
    : counters_{private_pool_for(q.device, memory::device)
                    .allocate({.bytes = 2 * sizeof(unsigned), .line = q.line(), .where = where})},
      report_{private_pool_for(q.device, memory::pinned)
                  .allocate({.bytes = sizeof(failure_report), .line = q.line(), .where = where})} {
  report() = {};
  q.fill(zeroing(claim(), 2 * sizeof(unsigned)), where);
}

native_context monitor::context(void* stream, void* scratch, const site& kernel) const {
  return {.device = counters_->owner.device.index,
          .stream = stream,
          .scratch = scratch,
          .ticket = claim() + 1,
          .kernel = {.report = &report(), .claim = claim(), .kernel = &kernel}};
}

std::exception_ptr monitor::take_failure(queue_state& q) {
  if (!failed()) return nullptr;
  failure_report& found = report();
  const running_kernel in{.queue = &q, .kernel = found.kernel};
  if (found.bounds.array == nullptr) found.bounds.array = found.condition;
  const source_location where{lasting_text(found.file), found.line};
  const std::exception_ptr failure =
      std::make_exception_ptr(found.bounds.rank > 0 ? index_error(found.bounds, &in, where)
                                                    : check_error(found.condition, &in, where));
  found.complete = 0;
  if (q.device.usable()) q.fill(zeroing(claim(), sizeof(unsigned)), where);
  return failure;
}

}  // namespace heddle::detail
