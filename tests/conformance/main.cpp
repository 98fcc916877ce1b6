#include <iostream>

#include "support.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // A forked child can't use its parent's device, so tests of whole processes start a new one.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  try {
    std::cout << "Testing " << hd::device::select() << '\n';
  } catch (const hd::error& absent) {
    if (absent.code() != hd::errc::device_unavailable) throw;
    std::cout << "Skipped. " << absent.what() << '\n';
    return HEDDLE_SKIP_STATUS;
  }
  return RUN_ALL_TESTS();
}
