#include <gtest/gtest.h>
#include <heddle/heddle.h>

#include <cstdio>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  heddle_device device = nullptr;
  if (heddle_device_select(nullptr, &device) != HEDDLE_STATUS_DEVICE_UNAVAILABLE) return RUN_ALL_TESTS();
  std::printf("Skipped. %s\n", heddle_last_error_message());
  return HEDDLE_SKIP_STATUS;
}
