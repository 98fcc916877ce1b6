// What every function of the C interface does: check its arguments, and turn exceptions into a status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/heddle.h"

namespace heddle::capi {

/// The location to give the core, whose default would be a line of this folder.
inline constexpr source_location nowhere{};

/// Keeps the exception that is being handled as this thread's last error, and returns its status.
heddle_status note_failure(const char* function) noexcept;

/// Runs the body of a C function.
template <class Body>
heddle_status guard(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    body();
    return HEDDLE_STATUS_OK;
  } catch (...) {
    return capi::note_failure(function);
  }
}

/// A body from the caller, as a function that throws. `guard` then returns the body's own status.
struct callback {
  void operator()() const;

  heddle_body body;
  void* state;
};

/// These throw `errc::invalid_argument`. `name` is the parameter's, and `guard` adds the function's.
[[noreturn]] void refuse_null(const char* name);
[[noreturn]] void refuse_value(const char* name, std::int64_t value);

/// What a pointer or a handle points to.
template <class T>
T& checked(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// An array, which may be null if it is empty.
template <class T, std::integral Count>
std::span<T> checked(T* first, Count count, const char* name, const char* count_name) {
  if (static_cast<std::size_t>(count) > PTRDIFF_MAX / sizeof(T))
    refuse_value(count_name, static_cast<std::int64_t>(count));
  if (first == nullptr && count != 0) refuse_null(name);
  return {first, static_cast<std::size_t>(count)};
}

inline std::string_view checked_text(const char* text, const char* name) { return &checked(text, name); }
inline std::string_view optional_text(const char* text) { return text != nullptr ? text : ""; }

/// A value of an enumeration that runs from zero to `last`.
template <class Enum>
Enum checked_enum(std::int32_t value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<std::int32_t>(last)) refuse_value(name, value);
  return static_cast<Enum>(value);
}

/// Throws `errc::out_of_bounds` if the bytes start in memory of Heddle's and run past its end. `what` names
/// them, as in "a copy's source". `before` counts more bytes, which lie below `data`. It also refuses a
/// buffer's handle.
void require_within(const void* data, std::size_t bytes, std::string_view what, std::size_t before = 0);

/// `count` elements side by side, after `require_within`. `data` may be null if there are none.
detail::region checked_region(const void* data, std::size_t count, std::size_t element_size, const char* name,
                              std::string_view what);

/// `guard` for a function whose result is `make()`. On failure the result is null, or zero.
template <class T, class Make>
heddle_status answer(T* result, const char* name, const Make& make,
                     const char* function = __builtin_FUNCTION()) noexcept {
  const auto body = [&] {
    T& slot = capi::checked(result, name);
    slot = make();
  };
  const heddle_status status = capi::guard(body, function);
  // Not beforehand, since the result may be one of the arguments.
  if (status != HEDDLE_STATUS_OK && result != nullptr) *result = T{};
  return status;
}

/// `answer` for a new handle, whose `value` is `make()`.
template <class Handle, class Make>
heddle_status produce(Handle** result, const char* name, const Make& make,
                      const char* function = __builtin_FUNCTION()) noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `answer` catches it.
  return capi::answer(result, name, [&] { return new Handle{make()}; }, function);
}

template <class Handle>
heddle_status release(Handle* handle, const char* name,
                      const char* function = __builtin_FUNCTION()) noexcept {
  return capi::guard([&] { delete &capi::checked(handle, name); }, function);
}

}  // namespace heddle::capi
