// Weighted histograms by OpenMP, built with -O3 -march=native.
#pragma once

#include <cstdint>

namespace bench::plain {

template <class T>
struct deposit {
  std::int64_t count;
  const int* places;
  const T* terms;
  std::int64_t size;
  T* cells;

  /// Its private copies lie on the threads' stacks, so it takes only small arrays.
  void by_array_reduction() const;
  /// `copies` has room for `size + 32` cells for each thread.
  void by_private_copies(T* copies) const;
  void by_atomics() const;
};

}  // namespace bench::plain
