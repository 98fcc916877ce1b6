// The threads behind the `threads` device.
#pragma once

#include <omp.h>

#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"

namespace heddle::detail::host_team {

/// How many threads a loop started here would get.
int size();

/// In a parallel region, calls `work(first, last)` with this thread's share of [0, count). The same count
/// always gives a thread the same share, so data stays in its cache, and on the memory node where it was
/// first touched.
template <class Work>
void take_share(index_t count, index_t alignment, const Work& work) {
  const index_t threads = omp_get_num_threads();
  const index_t grain = count / threads >= 8 * alignment ? alignment : 1;
  const index_t grains = divide_up(count, grain);
  const auto start = [&](index_t thread) {
    return thread == threads ? count
                             : (thread * (grains / threads) + lesser(thread, grains % threads)) * grain;
  };
  const index_t first = start(omp_get_thread_num());
  const index_t last = start(omp_get_thread_num() + 1);
  if (first < last) work(first, last);
}

/// Has each thread take its share. `work` should capture by value: each pointer that a thread follows is a
/// miss in its cache.
template <class Work>
void split(index_t count, index_t alignment, Work work) {
  if (size() == 1) return work(0, count);
#pragma omp parallel default(none) firstprivate(count, alignment, work)
  take_share(count, alignment, work);
}

}  // namespace heddle::detail::host_team
