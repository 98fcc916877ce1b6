// What the steps of an algorithm share: the user's call, the checks on its arguments, and a way to launch.
#pragma once

#include <cstdint>
#include <string_view>

#include "heddle/array.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/inspection.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/detail/wrapped_kernel.hpp"
#include "heddle/error.hpp"
#include "heddle/for_each.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {

/// Every kernel and temporary of an algorithm bears its name and the user's line.
struct algorithm_call {
  const queue& q;
  const char* name;
  source_location where;
  /// Its steps differ among devices, so only its arguments are inspected.
  inspection watch{q, name, where};

  template <class T>
  array<T> temporary(index_t size) const {
    return {q, size, {.name = name}, where};
  }
};

/// Which way an argument's elements count. With at most one dimension longer than 1, the two are the same.
enum class counting_order : std::uint8_t { either, by_rows, by_columns };

/// An argument, as errors describe it.
struct operand {
  const char* role;
  std::string_view name;
  index_t size;
  counting_order order = counting_order::either;
};

/// Throws `errc::shape_mismatch`: `given` should have had `amount` (such as "at least") `wanted` elements.
[[noreturn]] HEDDLE_API void wrong_size(const algorithm_call& call, const operand& given, const char* amount,
                                        index_t wanted, const operand& reason);
/// Throws `errc::invalid_argument`, about `given`.
[[noreturn]] HEDDLE_API void refuse(const algorithm_call& call, const operand& given, const char* problem,
                                    const char* remedy);
/// Into how many parts a device that runs host code should cut `size` elements, each part about `least` or
/// more.
HEDDLE_API index_t host_parts(const queue& q, index_t size, index_t least);

/// Whether `q` gets a CPU's strategies. `sim` gets a GPU's, so that they can be tested without one.
inline bool runs_on_cores(const queue& q) {
  return q.policy() == policy::sequential || q.policy() == policy::threads;
}

/// For two arguments whose elements go together, one for one.
inline void require_paired(const algorithm_call& call, const operand& first, const operand& second) {
  if (second.size != first.size) wrong_size(call, second, "exactly", first.size, first);
  if (first.order == second.order || first.order == counting_order::either ||
      second.order == counting_order::either)
    return;
  refuse(
      call, second,
      "has another layout than the one that it goes with, so elements with different indices would be paired",
      "Make both row-major or both column-major. A copy between layouts goes by index.");
}

/// A `HEDDLE_CHECK` on the user's data. With no place of its own, the error takes the launch's, which is the
/// user's line. A kernel can't be handed that line: the file's name is in host memory.
HEDDLE_FUNCTION HEDDLE_INLINE bool check_argument(bool holds, const char* condition) {
  return check(holds, condition, source_location{});
}

inline namespace HEDDLE_DETAIL_BUILD {

/// Views of memory that the device is known to reach.
template <class T>
view<const T> reading(const T* data, index_t size) {
  return {trusted{}, data, size, 1};
}

template <class T>
view<T> writing(T* data, index_t size) {
  return {trusted{}, data, size, 1};
}

template <class Range, class Kernel>
void step(const algorithm_call& call, const Range& range, const Kernel& kernel) {
  heddle::for_each(call.q, range, kernel, {.name = call.name}, call.where);
}

namespace host {

/// Calls `body(part)` for a few long parts. Unlike a loop, it always uses the threads and is compiled once.
template <class Body>
void for_each_part(const algorithm_call& call, index_t parts, const Body& body) {
  const auto run = [](const void* closure, index_t first, index_t last, const host_context&) {
    const Body self = *static_cast<const Body*>(closure);
    for (index_t part = first; part < last; ++part) self(part);
  };
  submit(call.q, host_task{.info = {&body, sizeof body, 0, call.name, 0, call.where},
                           .run = run,
                           .count = parts,
                           .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
