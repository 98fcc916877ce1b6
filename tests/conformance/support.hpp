// What every file of the conformance suite shares. The suite runs on the device in HEDDLE_DEVICE.
#pragma once

#include <gtest/gtest.h>

#include <heddle/heddle.hpp>

namespace hd = heddle;

/// A test with a fresh queue `q`. Its body is a free function, since nvcc refuses kernels in GoogleTest's
/// own.
#define DEVICE_TEST(suite, name)             \
  void suite##_##name(const hd::queue& q);   \
  TEST(suite, name) {                        \
    const hd::queue q{hd::device::select()}; \
    suite##_##name(q);                       \
    q.wait();                                \
  }                                          \
  void suite##_##name([[maybe_unused]] const hd::queue& q)

/// The error that `action()` throws. If it throws none, the test fails.
template <class Action>
hd::error error_from(const Action& action) {
  try {
    action();
  } catch (const hd::error& thrown) {
    return thrown;
  }
  ADD_FAILURE() << "no heddle::error was thrown";
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): no expected code may match.
  return hd::error{hd::errc{}, "nothing"};
}

inline bool is_cpu(const hd::queue& q) {
  return q.policy() == hd::policy::sequential || q.policy() == hd::policy::threads;
}

/// Expects the statement to throw an error with this `errc`.
#define EXPECT_ERROR(expected, ...) EXPECT_EQ(error_from([&] { __VA_ARGS__; }).code(), hd::errc::expected)
