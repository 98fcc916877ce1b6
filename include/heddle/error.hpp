// The one exception type that Heddle throws.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/kernel/source_location.hpp"

namespace heddle {

/// What went wrong. The numbers never change.
enum class errc : std::uint8_t {
  invalid_argument = 1,
  device_unavailable = 2,  ///< The device or back end asked for isn't there.
  out_of_memory = 3,
  not_accessible = 4,  ///< Memory was used where it can't be reached.
  shape_mismatch = 5,
  out_of_bounds = 6,
  check_failed = 7,         ///< A HEDDLE_CHECK failed in a kernel.
  no_kernel_image = 8,      ///< The kernel wasn't compiled for this device.
  device_lost = 9,          ///< A fault has made the device unusable until the process restarts.
  forked = 10,              ///< The device belongs to the parent of this process.
  capturing = 11,           ///< The call can't be recorded into a graph.
  unsupported = 12,         ///< The device lacks the feature.
  vendor = 13,              ///< Any other failure of the vendor's runtime.
  use_after_free = 14,      ///< `sim` saw memory used after its array was freed or resized.
  uninitialised_read = 15,  ///< `sim` saw a kernel read an element that nothing wrote.
  data_race = 16,           ///< `sim` saw two unordered uses of an element, one of them a write.
  type_mismatch = 17,       ///< A tensor or an argument is of a type that the call can't take.
  compile_failed = 18,      ///< A kernel's text doesn't compile.
  file = 19,                ///< A file can't be read or written, or is damaged.
  overflow = 20,            ///< A number doesn't fit the type that it must take on.
  interrupted = 21,         ///< The program's interrupt check asked for the call to end.
};

HEDDLE_API std::string_view to_string(errc code);
HEDDLE_API std::ostream& operator<<(std::ostream& out, errc code);

/// What an error knows besides its message. Fields that don't apply are empty.
struct error_context {
  source_location where{};
  std::string kernel{};
  std::string array{};
  std::string vendor_name{};
  std::string vendor_text{};
};

/// `what()` says what happened, to what and where, and then what to do about it.
class HEDDLE_API error : public std::runtime_error {
 public:
  error(errc code, std::string_view problem, std::string_view remedy = {}, error_context context = {});

  errc code() const noexcept { return code_; }
  /// The call in the user's source that the error concerns.
  source_location where() const noexcept { return context_.where; }
  const std::string& kernel() const noexcept { return context_.kernel; }
  const std::string& array() const noexcept { return context_.array; }
  /// The vendor's name for its status, such as "cudaErrorIllegalAddress".
  const std::string& vendor_name() const noexcept { return context_.vendor_name; }
  const std::string& vendor_text() const noexcept { return context_.vendor_text; }

 private:
  errc code_;
  error_context context_;
};

namespace detail {
/// Throws from the library, so that headers carry no code for building messages.
[[noreturn]] HEDDLE_API void raise(errc code, const char* problem, const char* remedy, source_location where);
}  // namespace detail

}  // namespace heddle
