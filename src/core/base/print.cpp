// The names of things, and printing them.
#include <ostream>

#include "core/base/text.hpp"
#include "heddle/box.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"
#include "heddle/pointer.hpp"

#define HEDDLE_NAME(type, name) \
  case type::name:              \
    return #name

namespace heddle {

std::string_view version() { return HEDDLE_VERSION_STRING; }

std::string_view to_string(errc code) {
  switch (code) {
    HEDDLE_NAME(errc, invalid_argument);
    HEDDLE_NAME(errc, device_unavailable);
    HEDDLE_NAME(errc, out_of_memory);
    HEDDLE_NAME(errc, not_accessible);
    HEDDLE_NAME(errc, shape_mismatch);
    HEDDLE_NAME(errc, out_of_bounds);
    HEDDLE_NAME(errc, check_failed);
    HEDDLE_NAME(errc, no_kernel_image);
    HEDDLE_NAME(errc, device_lost);
    HEDDLE_NAME(errc, forked);
    HEDDLE_NAME(errc, capturing);
    HEDDLE_NAME(errc, unsupported);
    HEDDLE_NAME(errc, vendor);
    HEDDLE_NAME(errc, use_after_free);
    HEDDLE_NAME(errc, uninitialised_read);
    HEDDLE_NAME(errc, data_race);
    HEDDLE_NAME(errc, type_mismatch);
    HEDDLE_NAME(errc, compile_failed);
    HEDDLE_NAME(errc, file);
    HEDDLE_NAME(errc, overflow);
    HEDDLE_NAME(errc, interrupted);
  }
  return "unknown";
}

std::string_view to_string(policy which) {
  switch (which) {
    HEDDLE_NAME(policy, none);
    HEDDLE_NAME(policy, sequential);
    HEDDLE_NAME(policy, threads);
    HEDDLE_NAME(policy, cuda);
    HEDDLE_NAME(policy, hip);
    HEDDLE_NAME(policy, sycl);
    HEDDLE_NAME(policy, sim);
  }
  return "unknown";
}

std::string_view to_string(memory kind) {
  switch (kind) {
    HEDDLE_NAME(memory, host);
    HEDDLE_NAME(memory, pinned);
    HEDDLE_NAME(memory, device);
    HEDDLE_NAME(memory, unified);
  }
  return "unknown";
}

std::ostream& operator<<(std::ostream& out, errc code) { return out << to_string(code); }
std::ostream& operator<<(std::ostream& out, policy which) { return out << to_string(which); }
std::ostream& operator<<(std::ostream& out, memory kind) { return out << to_string(kind); }
std::ostream& operator<<(std::ostream& out, const device& which) { return out << which.name(); }

std::ostream& operator<<(std::ostream& out, accessible answer) {
  if (answer == accessible::unknown) return out << "unknown";
  return out << (answer == accessible::yes ? "yes" : "no");
}

std::ostream& operator<<(std::ostream& out, const pointer_attributes& attributes) {
  out << attributes.kind << " memory";
  if (attributes.device.policy() != policy::none) out << " of " << attributes.device;
  return out << " (host " << attributes.host_alias << ", device " << attributes.device_alias << ')';
}

std::ostream& detail::print_box(std::ostream& out, int rank, const index_t* lower, const index_t* upper) {
  return out << box_text(rank, lower, upper);
}

}  // namespace heddle
