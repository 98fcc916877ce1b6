// Loops on a SYCL device.
#pragma once

#include <bit>
#include <cstdint>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/sycl/launch.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// One index for each work-item. The box's last dimension gives the columns, so a vector's lanes differ in
/// that index alone and their loads lie side by side.
template <class Kernel, int Rank>
struct loop {
  numbered_box<Rank> range;
  plane size;
  int block_size;
  Kernel kernel;

  HEDDLE_INLINE void operator()(plane at) const {
    if (at.rows >= size.rows || at.columns >= size.columns) return;
    indices<Rank> index = range[Rank > 1 ? at.rows * size.columns : 0];
    index[Rank - 1] += at.columns;
    native::call(kernel, index);
  }

  void start(const native_context& context) const {
    // A CPU pays for each group, and a GPU may not allow larger ones.
    const index_t items = block_size != 0 ? block_size : on_cpu(context) ? 4096 : 256;
    const auto enough = [](index_t count, index_t most) {
      return lesser(most, static_cast<index_t>(std::bit_ceil(static_cast<std::uint64_t>(count))));
    };
    const index_t width = enough(size.columns, items);
    native::launch(*this, size, {enough(size.rows, items / width), width}, context);
  }
};

template <class Kernel, int Rank>
void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel, const launch_options& options,
              source_location where) {
  const index_t columns = range.extent(Rank - 1);
  const plane size = range.empty() ? plane{} : plane{range.size() / columns, columns};
  native::submit_closure(q, loop<Kernel, Rank>{numbered_box<Rank>{range}, size, options.block_size, kernel},
                         0, options, where, range.size());
}

template <class Kernel>
struct single_call {
  Kernel kernel;

  HEDDLE_INLINE void operator()(plane /*at*/) const { kernel(); }
  void start(const native_context& context) const { native::launch(*this, {1, 1}, {1, 1}, context); }
};

template <class Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options, source_location where) {
  native::submit_closure(q, single_call<Kernel>{kernel}, 0, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
