#include "side.hpp"

namespace hd = heddle;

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
