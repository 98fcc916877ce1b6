#include <iostream>

#include "kernels.hpp"

int main(int argc, char** argv) {
  describe_build();
  heddle::queue q{heddle::device::select(argc > 1 ? argv[1] : "threads")};
  // The square's last term, 2^-60, survives only in a fused multiply-add.
  const bool fused = square_minus(q, 1 + 0x1p-30, 1 + 0x1p-29) != 0;
  std::cout << (fused ? "fused" : "rounded twice") << '\n';
}
