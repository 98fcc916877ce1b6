// Exact sums on a SYCL device: each work-item's window spills straight into one sum in global memory.
#pragma once

#include <cstdint>
#include <sycl/sycl.hpp>

#include "heddle/algorithm/exact_plan.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/launch/sycl/launch.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// Carries, so that the next `between_carries` terms fit, and delivers the sums if there are none to come.
template <int Count>
struct settle_sums {
  long_sums<Count>* sums;
  bool clears;
  destination<long_sums<Count>> result;

  HEDDLE_INLINE void operator()(plane /*at*/) const {
    for (long_sum& sum : sums->each) {
      for (std::int64_t& word : sum.words) word = clears ? 0 : word;
      sum.carry();
    }
    if (result.value != nullptr) *result.value = *sums;
    if (result.ready != nullptr) gpu::signal_host(result.ready);
  }
};

template <int Count, class Kernel, int Rank>
struct exact_reducer {
  static constexpr index_t between_carries = index_t{1} << 30;
  static constexpr index_t group_size = 64;
  static constexpr index_t chunk_size = group_size * 256;

  Kernel kernel;
  numbered_box<Rank> range;
  index_t begin;
  index_t end;
  destination<long_sums<Count>> result;
  long_sums<Count>* sums = nullptr;

  HEDDLE_INLINE void operator()(plane at) const {
    const auto spill = [this](int sum) {
      return [words = sums->each[sum].words](int word, std::int64_t amount) {
        sycl::atomic_ref<std::int64_t, sycl::memory_order::relaxed, sycl::memory_scope::device>{
            words[word]} += amount;
      };
    };
    sum_window windows[Count];
    const index_t first = begin + at.rows * chunk_size;
    for (index_t position = first + at.columns; position < lesser(first + chunk_size, end);
         position += group_size) {
      const terms<Count> found = detail::terms_of<Count>(native::call(kernel, range[position]));
      for (int s = 0; s < Count; ++s) windows[s].add(found.each[s], spill(s));
    }
    for (int s = 0; s < Count; ++s) windows[s].flush(spill(s));
  }

  void start(const native_context& context) const {
    exact_reducer part = *this;
    part.sums = static_cast<long_sums<Count>*>(context.scratch);
    for (; part.begin < end; part.begin += between_carries) {
      native::launch(settle_sums<Count>{part.sums, part.begin == 0, {}}, {1, 1}, {1, 1}, context);
      part.end = lesser(part.begin + between_carries, end);
      native::launch(part, {divide_up(part.end - part.begin, chunk_size), group_size}, {1, group_size},
                     context);
    }
    native::launch(settle_sums<Count>{part.sums, end == 0, result}, {1, 1}, {1, 1}, context);
  }
};

template <int Count, class Kernel, int Rank>
void sum_exactly(const queue& q, const box<Rank>& range, destination<long_sums<Count>> result,
                 const Kernel& kernel, const launch_options& options, source_location where) {
  native::submit_closure(
      q, exact_reducer<Count, Kernel, Rank>{kernel, numbered_box<Rank>{range}, 0, range.size(), result},
      sizeof(long_sums<Count>), options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
