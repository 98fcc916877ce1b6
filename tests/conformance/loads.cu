// Kernels whose PTX loads.sh reads.
#include <heddle/for_each.hpp>
#include <heddle/view.hpp>

namespace hd = heddle;

struct point {
  float x;
  float y;
  float z;
};

/// It has a check, a struct to load, and a loop with a 64-bit counter.
struct row_sum {
  hd::view<const int> offsets;
  hd::view<const point> points;
  hd::view<float> sums;

  HEDDLE_FUNCTION void operator()(hd::index_t row) const {
    if (!HEDDLE_CHECK(offsets[row] >= 0)) return;
    float sum = 0;
    for (hd::index_t k = offsets[row]; k < offsets[row + 1]; ++k) sum += points[k].y;
    sums[row] = sum;
  }
};

void launch(const hd::queue& q, const row_sum& kernel) { hd::for_each(q, kernel.sums.size(), kernel); }
