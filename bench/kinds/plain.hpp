// What Heddle's side and the baselines of a kernel share.
//
// Each group of kernels has four files. `GROUP.hpp` holds their arithmetic, and a struct of sizes and
// pointers for each problem. `GROUP.cpp` solves the problems with Heddle, `GROUP_baselines.cpp` with OpenMP,
// and `GROUP_cuda.cpp` with CUDA. ../kokkos has the forms of Kokkos. Every side learns the sizes only at run
// time, unless a baseline's name says so.
#pragma once

#include <cstdint>
#include <functional>
#include <heddle/config.hpp>
#include <string>
#include <vector>

/// Marks arithmetic that every side compiles for itself. A copy out of line would be shared by the linker.
#define BENCH_SHARED HEDDLE_FUNCTION HEDDLE_INLINE

namespace bench::kinds {

using heddle::index_t;

/// One way to solve a problem without Heddle. `step` may return before the work ends, and `wait` waits for
/// it.
struct form {
  std::string name;
  std::function<void()> step;
  void (*wait)() = nullptr;
};
/// What `by_openmp(problem)` and `by_cuda(problem)` return. The fastest is the baseline.
using forms = std::vector<form>;

inline forms operator+(forms first, const forms& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Indexes a pointer as a view is indexed, in the arithmetic of the indices' own type. Every dimension but
/// the first has the extent `side`.
template <class T>
struct grid {
  T* data;
  int side;

  template <class I>
  BENCH_SHARED T& operator()(I i, I j) const {
    return data[i * side + j];
  }
  template <class I>
  BENCH_SHARED T& operator()(I i, I j, I k) const {
    return data[(i * side + j) * side + k];
  }
};

template <class T>
BENCH_SHARED grid<T> rows_of(int side, T* data) {
  return {data, side};
}

}  // namespace bench::kinds
