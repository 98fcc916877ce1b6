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

template <class Kernel, int Rank>
struct short_loop {
  simple_shape<Rank> shape;
  Kernel kernel;

  __device__ void operator()(index_t /*block*/, const native_context& /*context*/) const {
    native::run_short(shape, kernel);
  }

  // The compiler would inline it into itself many times over.
  __attribute__((noinline)) int start(const native_context& context) const {
    if (const int fit = threads_that_fit<short_loop>(shape.threads, context); fit < shape.threads)
      return short_loop{{shape.size, fit, shape.range}, kernel}.start(context);
    return native::launch(*this, shape.blocks(), static_cast<unsigned>(shape.threads), context);
  }
};

template <class Shape, class Kernel>
struct shaped_loop {
  Shape shape;
  Kernel kernel;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    native::run_block(shape, kernel, block);
  }
};

/// `Plain` is for a kernel that may write what it reads, whose loads can't be in flight together.
template <class Kernel, int Rank, bool Plain>
struct flat_loop {
  simple_shape<Rank> all;
  Kernel kernel;

  int start(const native_context& context) const {
    using loop = shaped_loop<meta::conditional<Plain, simple_shape<Rank>, batched_shape<Rank>>, Kernel>;
    const simple_shape<Rank> fitted{all.size, threads_that_fit<loop, Plain>(all.threads, context), all.range};
    const auto launch = [&](const loop& body) {
      return native::launch<Plain>(body, body.shape.blocks(), static_cast<unsigned>(fitted.threads), context);
    };
    if constexpr (Plain) {
      return launch({fitted, kernel});
    } else {
      return launch({batched_shape<Rank>::over(fitted), kernel});
    }
  }
};

template <class Kernel, int Rank>
struct tiled_loop {
  template <pace Pace>
  using at_pace = shaped_loop<tiled_shape<Rank, Pace>, Kernel>;

  box<Rank> range;
  Kernel kernel;

  template <pace Pace>
  int start_at(const native_context& context) const {
    const at_pace<Pace> body{tiled_shape<Rank, Pace>::over(range), kernel};
    return native::launch(body, body.shape.blocks(), default_block_size, context);
  }

  int start(const native_context& context) const {
    const pace chosen = choose_pace([&](pace each) {
      return each == pace::together ? needs_of<at_pace<pace::together>>(context.device).registers
                                    : needs_of<at_pace<pace::in_turn>>(context.device).registers;
    });
    if (chosen == pace::together) return start_at<pace::together>(context);
    return chosen == pace::in_turn ? start_at<pace::in_turn>(context) : start_at<pace::rolled>(context);
  }
};

template <class Kernel, int Rank>
void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel, const launch_options& options,
              source_location where) {
  const int threads = options.block_size != 0 ? options.block_size : default_block_size;
  const simple_shape<Rank> all{range.size(), threads, numbered_box<Rank>{range}};
  if constexpr (gpu::has_read_only_path) {
    if (native::needs_plain_loads(kernel))
      return submit_closure(q, flat_loop<Kernel, Rank, true>{all, kernel}, 0, options, where);
  }
  if (all.size < large_loop)
    return submit_closure(q, short_loop<Kernel, Rank>{all, kernel}, 0, options, where);
  if constexpr (Rank > 1) {
    if (options.block_size == 0 && tiled_shape<Rank, pace::rolled>::suits(range))
      return submit_closure(q, tiled_loop<Kernel, Rank>{range, kernel}, 0, options, where);
  }
  submit_closure(q, flat_loop<Kernel, Rank, false>{all, kernel}, 0, options, where);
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
