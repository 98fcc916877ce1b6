#include "core/queue/checks.hpp"

#include "core/base/text.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

std::string place_text(const running_kernel* in) {
  return in != nullptr ? formatted(" in {} on {}", kernel_text(*in->kernel), in->queue->device.name) : "";
}

error_context context_of(const running_kernel* in, source_location where) {
  if (in == nullptr) return {.where = where};
  return {.where = where.line() > 0 ? where : in->kernel->where, .kernel = in->kernel->name};
}

}  // namespace

void defer_current_exception(const running_kernel& running) noexcept {
  running.queue->note_interruption();
  running.queue->defer(std::current_exception());
}

error check_error(std::string_view condition, const running_kernel* in, source_location where) {
  return {errc::check_failed,
          formatted("a check failed{}: {}", place_text(in), condition),
          {},
          context_of(in, where)};
}

error index_error(const bad_index& bounds, const running_kernel* in, source_location where) {
  error_context context = context_of(in, where);
  context.array = bounds.array != nullptr ? bounds.array : "";
  const auto how_to_repeat = in != nullptr ? in->queue->device.table.how_to_repeat : nullptr;
  return {errc::out_of_bounds,
          formatted("index {} is out of bounds{}: {} has the bounds {}",
                    index_text(bounds.rank, bounds.index), place_text(in),
                    quoted_or(context.array, "the view"), box_text(bounds.rank, bounds.lower, bounds.upper)),
          how_to_repeat != nullptr ? how_to_repeat() : "", context};
}

void host_check_failed(const char* condition, source_location where) {
  const running_kernel* in = current_kernel();
  if (in == nullptr) throw check_error(condition, in, where);
  if (!in->queue->has_deferred())
    in->queue->defer(std::make_exception_ptr(check_error(condition, in, where)));
}

void host_index_failed(const bad_index& bounds, source_location where) {
  throw index_error(bounds, current_kernel(), where);
}

}  // namespace heddle::detail
