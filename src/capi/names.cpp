// Versions, and the names of numbers. The core's names are literals, so their views end in a null.
#include <array>
#include <cstdint>

#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/heddle.h"

namespace {

constexpr std::array meanings{
    "The call succeeded.",
    "An argument is null, out of range or otherwise wrong.",
    "The device or back end isn't there.",
    "There isn't enough memory.",
    "Memory was used where it can't be reached.",
    "Shapes or lengths don't agree.",
    "An index or a size is out of bounds.",
    "A check failed in a kernel.",
    "The kernel wasn't compiled for this device.",
    "A fault has made the device unusable until the process restarts.",
    "The device belongs to the parent of this process.",
    "The call can't be recorded into a graph.",
    "The device lacks the feature.",
    "The vendor's runtime failed.",
    "Memory was used after it was freed.",
    "A kernel read an element that nothing wrote.",
    "An element had two unordered uses, one of them a write.",
    "A tensor or an argument is of a type that the call can't take.",
    "A kernel's text doesn't compile.",
    "A file can't be read or written, or is damaged.",
    "A number doesn't fit the type that it must take on.",
    "The call was interrupted.",
};
static_assert(meanings.size() == HEDDLE_STATUS_INTERRUPTED + 1);

bool is_listed(heddle_status status) { return status >= 0 && status < std::ssize(meanings); }

}  // namespace

int32_t heddle_abi_version() { return HEDDLE_ABI_VERSION; }

const char* heddle_version() { return HEDDLE_VERSION_STRING; }

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
const char* heddle_status_name(heddle_status status) {
  if (status == HEDDLE_STATUS_OK) return "ok";
  return is_listed(status) ? to_string(static_cast<heddle::errc>(status)).data() : "unknown";
}

const char* heddle_policy_name(heddle_policy policy) {
  const bool known = policy >= 0 && policy <= HEDDLE_POLICY_SIM;
  return known ? to_string(static_cast<heddle::policy>(policy)).data() : "unknown";
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

const char* heddle_status_text(heddle_status status) {
  return is_listed(status) ? meanings[status] : "An unknown error occurred.";
}
