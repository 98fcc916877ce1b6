// A queue on the device in HEDDLE_DEVICE, and handles that end with the test.
#pragma once

#include <gtest/gtest.h>
#include <heddle/heddle.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

/// Ends the test if a call fails.
inline void ok(heddle_status status, int line = __builtin_LINE()) {
  if (status != HEDDLE_STATUS_OK)
    throw std::runtime_error{"line " + std::to_string(line) + ": " + heddle_last_error_message()};
}

/// Whether a call failed like this, and left a message with no place in Heddle's source and no C++ name.
inline testing::AssertionResult failed(heddle_status status, heddle_status expected,
                                       const std::string& words) {
  const std::string message = heddle_last_error_message();
  const auto has = [&](const std::string& part) { return message.find(part) != std::string::npos; };
  if (status == expected && heddle_get_last_error() == expected && has(words) && !has("pp:") && !has("::"))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << heddle_status_name(status)
                                     << ", and the last message is: " << message;
}
#define EXPECT_FAILS(status, words, call) EXPECT_TRUE(failed(call, HEDDLE_STATUS_##status, words))

inline heddle_number integer(std::int64_t value) { return {HEDDLE_DTYPE_INT64, value, 0}; }
inline heddle_number real(double value) { return {HEDDLE_DTYPE_FLOAT64, 0, value}; }

/// The result of `function(arguments..., &result)`.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
  Result result{};
  ok(function(arguments..., &result));
  return result;
}

/// A heddle_body whose state is the address of a closure.
template <class Body>
heddle_status call_body(void* body) {
  return (*static_cast<Body*>(body))();
}

class capi_test : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(heddle_queue_wait(q), HEDDLE_STATUS_OK) << heddle_last_error_message();
    for (const auto& end : endings_) EXPECT_EQ(end(), HEDDLE_STATUS_OK);
  }

  template <class Handle>
  Handle own(Handle handle, heddle_status (*release)(Handle)) {
    endings_.emplace_back([=] { return release(handle); });
    return handle;
  }

  heddle_queue new_queue(heddle_device on) {
    return own(ask<heddle_queue>(heddle_queue_create, on, HEDDLE_PRIORITY_NORMAL), heddle_queue_release);
  }
  heddle_buffer new_buffer(std::size_t count, heddle_memory kind = HEDDLE_MEMORY_DEVICE) {
    return own(ask<heddle_buffer>(heddle_buffer_create, q, count, sizeof(int), kind, "numbers"),
               heddle_buffer_release);
  }
  int* new_ints(std::size_t count, heddle_memory kind = HEDDLE_MEMORY_DEVICE) {
    return static_cast<int*>(ask<void*>(heddle_buffer_get_data, new_buffer(count, kind)));
  }
  std::vector<int> read(const int* data, std::size_t count) const {
    std::vector<int> values(count);
    ok(heddle_copy(q, data, values.data(), count * sizeof(int)));
    return values;
  }

  /// The tensor that `function(arguments..., &result)` makes.
  template <class Function, class... Arguments>
  heddle_tensor made(Function function, Arguments... arguments) {
    return own(ask<heddle_tensor>(function, arguments...), heddle_tensor_release);
  }
  heddle_tensor matrix(std::int64_t rows, std::vector<int> values) {
    const auto columns = static_cast<std::int64_t>(values.size()) / rows;
    const heddle_layout from{values.data(), HEDDLE_DTYPE_INT32, 2, {rows, columns}, {columns, 1}, 0, 0};
    return made(heddle_tensor_copy_from, q, &from);
  }

 private:
  std::vector<std::function<heddle_status()>> endings_;

 protected:
  heddle_device device = ask<heddle_device>(heddle_device_select, "");
  heddle_policy policy = ask<heddle_policy>(heddle_device_get_policy, device);
  bool is_cpu = policy == HEDDLE_POLICY_SEQUENTIAL || policy == HEDDLE_POLICY_THREADS;
  heddle_queue q = new_queue(device);
};
