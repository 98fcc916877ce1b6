// What the OpenMP baselines share.
#pragma once

#include <omp.h>

#include <utility>

#include "plain.hpp"

namespace bench::kinds {

// Each takes its own copy of the closure, which can then stay in registers.
template <class Region>
[[gnu::flatten]] void with_usual_vectors(Region region) {
  region();
}

#if defined(__AVX512F__) && !defined(__clang__)
#define BENCH_HAS_WIDE_VECTORS
// Inlined, it would take its caller's width.
template <class Region>
[[gnu::flatten, gnu::noinline, gnu::target("prefer-vector-width=512")]] void with_wide_vectors(
    Region region) {
  region();
}
#endif

/// Runs `region` on every thread. g++ prefers 256 bits on most CPUs that have 512, so there both are timed.
template <class Region>
forms in_parallel(const std::string& name, Region region) {
  forms all;
  all.push_back({name, [region] {
#pragma omp parallel
                   with_usual_vectors(region);
                 }});
#ifdef BENCH_HAS_WIDE_VECTORS
  all.push_back({name + ", 512 bits", [region] {
#pragma omp parallel
                   with_wide_vectors(region);
                 }});
#endif
  return all;
}

/// The calling thread's even share of `count` items, as the first and one past the last.
inline std::pair<index_t, index_t> my_share(index_t count) {
  const index_t me = omp_get_thread_num();
  const index_t threads = omp_get_num_threads();
  return {count * me / threads, count * (me + 1) / threads};
}

/// Sets `totals` to the sums of every thread's `mine`. All the threads call it.
template <class T>
void add_up(int count, const T* mine, T* totals) {
#pragma omp single
  for (int k = 0; k < count; ++k) totals[k] = 0;
#pragma omp critical
  for (int k = 0; k < count; ++k) totals[k] += mine[k];
}

}  // namespace bench::kinds
