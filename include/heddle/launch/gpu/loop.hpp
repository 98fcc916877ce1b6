// Loops on a GPU.
#pragma once

#include <cstdint>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/gpu/launch.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// Marks the shape for `run_short`.
template <int Rank>
struct short_shape : simple_shape<Rank> {
  static constexpr bool is_short = true;
};

template <class Shape, class Kernel>
struct shaped_loop {
  Shape shape;
  Kernel kernel;

  __device__ void operator()([[maybe_unused]] index_t block, const native_context& /*context*/) const {
    if constexpr (requires { Shape::is_short; }) {
      native::run_short(shape, kernel);
    } else {
      native::run_block(shape, kernel, block);
    }
  }
};

/// The shapes that one kernel is compiled in.
struct loop_entries {
  erased_kernel kernel;
  bool is_light;
  /// For a kernel that may write what it reads, and for what is too long for `one_each`.
  kernel_entry plain;
  kernel_entry one_each;
  kernel_entry batched;
  kernel_entry together;
  kernel_entry in_turn;
  kernel_entry rolled;
};

/// Chooses a loop's shape and launches it.
template <int Rank>
struct loop_head {
  box<Rank> range;
  int block_size;
  loop_entries* entries;

  int start(const native_context& context) const {
    const void* const kernel = entries->kernel.after(*this);
    const index_t size = range.size();
    if (gpu::has_read_only_path && may_write_what_it_reads(kernel, entries->kernel.size))
      return start_flat(entries->plain, context);
    if (size < large_loop) return start_flat(entries->one_each, context);
    const view_survey views = survey_views(kernel, entries->kernel.size);
    if (gains_from_batches(size, views.most_elements, views.has_input)) {
      if constexpr (Rank > 1) {
        if (block_size == 0 && tiled_shape<Rank, pace::rolled>::suits(range)) return start_tiled(context);
      }
      // A batch that needs more has enough loads or arithmetic in each index, which more threads hide better.
      if (entries->is_light &&
          entries->batched.needs(context.device).registers <= registers_at_full_occupancy)
        return start_flat(entries->batched, context);
    }
    return start_flat(size <= longest_short_loop ? entries->one_each : entries->plain, context);
  }

 private:
  template <class Shape>
  int launch(kernel_entry& entry, const Shape& shape, int threads, const native_context& context) const {
    return entries->kernel.launch(entry, shape, entries->kernel.after(*this), threads, context);
  }

  int start_flat(kernel_entry& entry, const native_context& context) const {
    const int threads = entry.threads_that_fit(block_size != 0 ? block_size : default_block_size, context);
    const simple_shape<Rank> all{range.size(), threads, numbered_box<Rank>{range}};
    if (&entry == &entries->batched) return launch(entry, batched_shape<Rank>::over(all), threads, context);
    return launch(entry, all, threads, context);
  }

  int start_tiled(const native_context& context) const {
    const auto at_pace = [&](pace each) -> kernel_entry& {
      return each == pace::together  ? entries->together
             : each == pace::in_turn ? entries->in_turn
                                     : entries->rolled;
    };
    const auto registers_at = [&](pace each) { return at_pace(each).needs(context.device).registers; };
    const pace chosen = entries->is_light ? choose_pace(Rank, registers_at) : pace::rolled;
    // The paces that take eight steps have one shape.
    if (chosen == pace::together)
      return launch(at_pace(chosen), tiled_shape<Rank, pace::together>::over(range), default_block_size,
                    context);
    return launch(at_pace(chosen), tiled_shape<Rank, pace::rolled>::over(range), default_block_size, context);
  }
};

template <class Kernel, int Rank>
static void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel,
                     const launch_options& options, source_location where) {
  constexpr bool is_light = native::is_light<Kernel, Rank>;
  // A shape that is never chosen gets the entry of one that is.
  using one_each = shaped_loop<short_shape<Rank>, Kernel>;
  using batched = meta::conditional<is_light, shaped_loop<batched_shape<Rank>, Kernel>, one_each>;
  using together = meta::conditional<is_light && (Rank > 1),
                                     shaped_loop<tiled_shape<Rank, pace::together>, Kernel>, one_each>;
  using in_turn = meta::conditional<is_light && (Rank > 2),
                                    shaped_loop<tiled_shape<Rank, pace::in_turn>, Kernel>, one_each>;
  using rolled =
      meta::conditional<(Rank > 1), shaped_loop<tiled_shape<Rank, pace::rolled>, Kernel>, one_each>;
  static loop_entries entries{{sizeof(Kernel), alignof(Kernel)},
                              is_light,
                              HEDDLE_DETAIL_PLAIN_ENTRY(shaped_loop<simple_shape<Rank>, Kernel>),
                              HEDDLE_DETAIL_ENTRY(one_each),
                              HEDDLE_DETAIL_ENTRY(batched),
                              HEDDLE_DETAIL_ENTRY(together),
                              HEDDLE_DETAIL_ENTRY(in_turn),
                              HEDDLE_DETAIL_ENTRY(rolled)};
  native::submit_after(q, loop_head<Rank>{range, options.block_size, &entries}, kernel, options, where,
                       range.size());
}

template <class Kernel>
struct single_call {
  Kernel kernel;

  __device__ void operator()(index_t /*block*/, const native_context& /*context*/) const { kernel(); }
  int start(const native_context& context) const { return native::launch<true>(*this, 1, 1, context); }
};

template <class Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options, source_location where) {
  submit_closure(q, single_call<Kernel>{kernel}, 0, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
