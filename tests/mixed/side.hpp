// What each of the two builds of side.cpp offers.
#pragma once

#include <heddle/heddle.hpp>

// Both sides instantiate Heddle's templates with the very same types.
struct doubling {
  heddle::view<int> xs;

  HEDDLE_FUNCTION void operator()(heddle::index_t i) const { xs[i] *= 2; }
};

struct reading {
  heddle::view<const int> xs;

  HEDDLE_FUNCTION int operator()(heddle::index_t i) const { return xs[i]; }
};

struct side {
  heddle::device (*select)();
  /// Doubles each element.
  void (*double_all)(const heddle::queue& q, heddle::array<int>& x);
  int (*sum)(const heddle::queue& q, const heddle::array<int>& x);
  /// The copy of `for_each` that the linker gave this side.
  const void* for_each;
};

side plain_side();
side gpu_side();
