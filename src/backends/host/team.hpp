// The threads behind the `threads` device. Only team.cpp knows that they are OpenMP's.
#pragma once

#include "heddle/config.hpp"

namespace heddle::detail::host_team {

/// How many threads a loop started here would get.
int size();

using share_function = void (*)(const void* work, index_t first, index_t last);
void split(index_t count, index_t alignment, share_function call, const void* work);

/// Calls `work(first, last)` on each thread, with consecutive shares of [0, count). The same count always
/// gives a thread the same share, so data stays in its cache, and on the memory node where it was first
/// touched.
template <class Work>
void split(index_t count, index_t alignment, const Work& work) {
  const auto call = [](const void* self, index_t first, index_t last) {
    (*static_cast<const Work*>(self))(first, last);
  };
  split(count, alignment, call, &work);
}

}  // namespace heddle::detail::host_team
