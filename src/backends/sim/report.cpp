#include "backends/sim/report.hpp"

#include <cstdio>
#include <cstdlib>

#include "backends/sim/settings.hpp"
#include "core/base/sites.hpp"
#include "core/base/text.hpp"
#include "os/faults.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::sim {
namespace {

struct wording {
  errc code;
  const char* title;
  const char* remedy;
};

wording wording_of(bug kind) {
  switch (kind) {
    case bug::host_uses_device_memory:
      return {errc::not_accessible, "host access to device memory",
              "Move the data with heddle::copy or heddle::to_vector, or allocate it as memory::unified."};
    case bug::kernel_uses_host_memory:
      return {errc::not_accessible, "host memory in a kernel",
              "Capture values, not pointers, references or `this`. Copy other data into a heddle::array, or "
              "lend it with heddle::mirror."};
    case bug::other_devices_memory:
      return {errc::not_accessible, "another device's memory",
              "Bring it over with heddle::copy, or allocate it as memory::unified."};
    case bug::missing_wait:
      return {errc::data_race, "missing wait",
              "Wait for the queue or an event first. If the work uses only other elements, give it a sub() "
              "of the view."};
    case bug::use_after_free:
      return {errc::use_after_free, "use after free",
              "A view doesn't keep its array's storage alive. Make it again after a resize."};
    case bug::outside_array:
      return {errc::out_of_bounds, "access outside an array",
              "Check the extents. CHECKED checks each index."};
    case bug::illegal_address:
      return {errc::not_accessible, "illegal address", "Check the kernel's pointers, and build it CHECKED."};
    case bug::uninitialised_read:
      return {errc::uninitialised_read, "uninitialised read", "New memory holds no values. Fill it first."};
    case bug::queue_race:
      return {errc::data_race, "race between queues", "Order them with second.wait_for(first.record())."};
    case bug::iteration_race:
      return {errc::data_race, "race between iterations",
              "Write to a second array, or use a reduction or an atomic operation."};
    case bug::in_is_written:
      break;
  }
  return {errc::data_race, "write to an element read through `in`",
          "Write to a second array, or capture both views in the kernel itself so that Heddle sees them."};
}

std::string origin_text(const allocation& array) {
  const os::code_place caller = os::users_place(array.made_by);
  if (caller.line > 0) return location_text({caller.file.c_str(), caller.line});
  if (caller.file.empty()) return location_text(array.where);
  return formatted("{}, for a caller whose line -g and addr2line would give", location_text(array.where));
}

}  // namespace

std::string actor_text(const actor& who) {
  if (who.is == actor::role::kernel) return formatted("{} on sim:{}", kernel_text(*who.origin), who.device);
  const source_location where = who.origin->where;
  return formatted("the {}{} on sim:{}", who.is == actor::role::native ? "native call" : who.origin->name,
                   where.line() > 0 ? " at " + location_text(where) : "", who.device);
}

std::string element_text(const allocation& array, const void* address) {
  const std::ptrdiff_t offset = static_cast<const std::byte*>(address) - array.data;
  const auto size = static_cast<std::ptrdiff_t>(array.element_size);
  return formatted("element {} of {}", (offset < 0 ? offset - size + 1 : offset) / size,
                   quoted_or(array.name, "an unnamed array"));
}

error describe(const finding& found) {
  const wording words = wording_of(found.kind);
  error_context context{.where = found.where};
  std::string notes;
  if (found.array != nullptr) {
    context.array = found.array->name;
    if (found.array->where.line() > 0)
      notes += formatted("The array was allocated at {}. ", origin_text(*found.array));
  }
  if (found.by != nullptr) {
    const site& origin = *found.by->origin;
    if (context.where.line() == 0) context.where = origin.where;
    if (found.by->is == actor::role::kernel && *origin.name != '\0') {
      context.kernel = origin.name;
      if (origin.where.line() > 0)
        notes += formatted("The kernel was launched at {}. ", location_text(origin.where));
    }
  }
  if (!notes.empty()) notes.back() = '\n';
  return {words.code, formatted("{}: {}", words.title, found.what),
          formatted("{}{}\n{}", notes, words.remedy, how_to_repeat()), std::move(context)};
}

void die(finding found, const std::vector<std::uintptr_t>& stack) {
  if (found.where.line() == 0) {
    const os::code_place place = os::users_place(stack);
    found.where = {lasting_text(place.file), place.line};
    if (place.line == 0 && !place.file.empty())
      found.what += formatted("; the access is at {}, and -g and addr2line would give its line", place.file);
  }
  die(describe(found));
}

void die(const error& fatal) {
  std::fprintf(stderr, "%s\n", fatal.what());
  std::abort();
}

}  // namespace heddle::detail::sim
