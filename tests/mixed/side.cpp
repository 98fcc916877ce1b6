#include "side.hpp"

namespace hd = heddle;

// Not in the unnamed namespace: both sides must instantiate Heddle's templates with the very same types.
struct doubling {
  hd::view<int> xs;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const { xs[i] *= 2; }
};

struct reading {
  hd::view<const int> xs;

  HEDDLE_FUNCTION int operator()(hd::index_t i) const { return xs[i]; }
};

namespace {

hd::device select_best() { return hd::device::select(); }

void double_all(const hd::queue& q, hd::array<int>& x) {
  hd::for_each(q, x.size(), doubling{hd::inout(q, x)}, {.name = "double"});
}

int sum(const hd::queue& q, const hd::array<int>& x) {
  return hd::reduce(q, x.size(), hd::op::sum<int>{}, reading{hd::in(q, x)}).get();
}

}  // namespace

side THIS_SIDE() {
  return {select_best, double_all, sum, reinterpret_cast<const void*>(&hd::for_each<hd::index_t, doubling>)};
}
