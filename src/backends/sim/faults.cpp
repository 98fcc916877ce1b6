#include "backends/sim/faults.hpp"

#include <algorithm>
#include <mutex>

#include "backends/sim/claims.hpp"
#include "backends/sim/decoys.hpp"
#include "backends/sim/report.hpp"
#include "backends/sim/window.hpp"
#include "core/base/text.hpp"
#include "core/memory/block.hpp"
#include "os/faults.hpp"
#include "os/pages.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::sim {
namespace {

struct expected_access {
  std::uintptr_t element = 0;
  std::size_t size = 0;
  source_location where{};
};

thread_local expected_access expected;

source_location line_of(const std::byte* address) {
  const bool matches = reinterpret_cast<std::uintptr_t>(address) - expected.element < expected.size;
  return matches ? expected.where : source_location{};
}

/// The address of a fault, or where the system doesn't give it, the decoy that most likely caused it.
const std::byte* likeliest_address(const os::fault& access) {
  if (access.registers.empty()) return access.address;
  const auto* announced = reinterpret_cast<const std::byte*>(expected.element);
  if (behind_decoy(announced) != nullptr) return announced;
  const std::byte* decoy = nullptr;
  for (const long long each : access.registers) {
    if (each >> 32U == poison) return nullptr;  // An uninitialised pointer faults in the same way.
    const auto* address = reinterpret_cast<const std::byte*>(each);
    if (behind_decoy(address) != nullptr) decoy = address;
  }
  return decoy;
}

/// A kernel's fault at an address that isn't the simulation's.
finding stray_access(const actor& kernel, const std::byte* address) {
  const void* original = behind_decoy(address);
  if (original == nullptr) {
    return {.kind = bug::illegal_address,
            .what = actor_text(kernel) + " uses a null, uninitialised or stray pointer",
            .by = &kernel};
  }
  // The pool's lock is left alone: this thread may hold it, and the process is about to end.
  const block* array = block_index::find(original);
  const std::string named =
      array != nullptr && !array->name.empty() ? quoted_or(array->name, "") + ", which is " : "";
  return {.kind = bug::kernel_uses_host_memory,
          .what = formatted("{} uses {}ordinary host memory", actor_text(kernel), named),
          .by = &kernel,
          .where = line_of(address)};
}

// The faults that we act on come from the user's own loads and stores, never from inside the allocator or
// under the memory lock, so this may allocate and lock though it runs in a signal handler.
bool on_fault(const os::fault& access) {
  const auto lock = lock_memory();
  window* device = window::current();
  const allocation_ptr target = find_allocation(access.address);
  if (target == nullptr) {
    if (device == nullptr || device->user().is != actor::role::kernel) return false;
    die(stray_access(device->user(), likeliest_address(access)), os::call_stack());
  }
  if (device == nullptr) device = window::shared();
  const actor* who = device != nullptr ? &device->user() : nullptr;
  // Vector code may start a load outside the array, on a page that it has.
  const auto page_of = [](const std::byte* at) {
    return reinterpret_cast<std::uintptr_t>(at) / os::page_size();
  };
  const std::byte* nearest = std::clamp(access.address, target->data, target->data + target->bytes - 1);
  const bool on_its_pages = page_of(nearest) == page_of(access.address);
  if (std::optional<finding> found = refusal(who, *target, on_its_pages ? nearest : access.address)) {
    found->where = line_of(access.address);
    die(*found, os::call_stack());
  }
  if (device == nullptr) {
    judge_host_access(*target, access, line_of(access.address));
  } else {
    // The work came by this pointer in memory, and not in its closure.
    target->written_unseen = true;
    device->open(target);
  }
  return true;
}

}  // namespace

void start_catching_faults() {
  static std::once_flag once;
  std::call_once(once, os::intercept_faults, on_fault);
}

void expect_access(const void* element, std::size_t size, source_location where) {
  expected = {reinterpret_cast<std::uintptr_t>(element), size, where};
}

}  // namespace heddle::detail::sim
