// Products and transposes of square matrices, whose sides are multiples of a tile's.
#pragma once

#include "plain.hpp"

namespace bench::kinds {

inline constexpr int tile = 32;

/// c = a b. Unless it is `tiled`, no side copies tiles.
struct multiplying {
  bool tiled;
  int side;
  const float* a;
  const float* b;
  float* c;
};

/// y = x a, which sums each column.
struct weighing_columns {
  int side;
  const float* a;
  const float* x;
  float* y;
};

struct transposing {
  int side;
  const float* from;
  float* to;
};

forms by_openmp(const multiplying& p);
forms by_openmp(const weighing_columns& p);
forms by_openmp(const transposing& p);

forms by_cuda(const multiplying& p);
forms by_cuda(const weighing_columns& p);
forms by_cuda(const transposing& p);

}  // namespace bench::kinds
