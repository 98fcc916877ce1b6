#include "kernels.hpp"

#include <iostream>

namespace hd = heddle;

void describe_build() {
#ifdef __NVCC__
  std::cout << "compiler: nvcc\n";
#else
  std::cout << "compiler: host\n";
#endif
#ifdef __OPTIMIZE__
  std::cout << "optimised\n";
#endif
#ifdef FROM_CXX_FLAGS
  std::cout << "got CMAKE_CXX_FLAGS\n";
#endif
  std::cout << AWKWARD_TEXT << '\n';
}

double square_minus(hd::queue& q, double x, double y) {
  return hd::reduce(q, 1, hd::op::sum<double>{}, HEDDLE_KERNEL((hd::index_t) { return x * x - y; })).get();
}
