// The threads behind the `threads` device.
#pragma once

#include <omp.h>

#include <cstddef>

#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace heddle::detail::host_threads {

/// Below this, one thread has finished a copy before the others would have woken.
inline constexpr std::size_t parallel_copy_bytes = std::size_t{128} << 10U;

/// How many threads a loop started here would get.
int size();

#ifndef __SANITIZE_THREAD__
/// Calls a copy of `work()` on each thread, and waits for them all. This is Heddle's only parallel region.
template <class Work>
void on_each_thread(Work work) {
#pragma omp parallel default(none) firstprivate(work)
  work();
}
#else
// ThreadSanitizer can't see into OpenMP's library, so it is told of the fork and the join. It skips only this
// function, whose threads read their arguments before they can tell it anything.
template <class Work>
[[gnu::no_sanitize_thread]] void on_each_thread(Work work) {
  char fork = 0;
  char join = 0;
  __tsan_release(&fork);
#pragma omp parallel default(none) shared(work, fork, join)
  {
    __tsan_acquire(&fork);
    work();
    __tsan_release(&join);
  }
  __tsan_acquire(&join);
}
#endif

/// [0, count), cut into one share for each thread of a parallel region. The same count always gives a thread
/// the same share, so data stays in its cache, and on the memory node where it was first touched.
class shares {
 public:
  shares(index_t count, index_t alignment)
      : count_{count}, grain_{count / threads_ >= 8 * alignment ? alignment : 1} {}

  /// Where this thread's share starts, and the one before it ends.
  index_t start(index_t thread) const {
    if (thread == threads_) return count_;
    return (thread * (grains_ / threads_) + lesser(thread, grains_ % threads_)) * grain_;
  }

 private:
  index_t threads_ = omp_get_num_threads();
  index_t count_;
  index_t grain_;
  index_t grains_ = divide_up(count_, grain_);
};

/// In a parallel region, calls `work(first, last)` with this thread's share.
template <class Work>
void take_share(index_t count, index_t alignment, const Work& work) {
  const shares all{count, alignment};
  const index_t first = all.start(omp_get_thread_num());
  const index_t last = all.start(omp_get_thread_num() + 1);
  if (first < last) work(first, last);
}

/// Has each thread take its share. `work` should capture by value: each pointer that a thread follows is a
/// miss in its cache.
template <class Work>
void split(index_t count, index_t alignment, Work work) {
  if (size() == 1) return work(0, count);
  on_each_thread([=] { take_share(count, alignment, work); });
}

}  // namespace heddle::detail::host_threads
