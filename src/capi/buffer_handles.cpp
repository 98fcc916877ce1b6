#include "capi/buffer_handles.hpp"

#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <unordered_set>

#include "core/base/fork_safe_mutex.hpp"
#include "heddle/error.hpp"
#include "support/formatted.hpp"

namespace heddle::capi {
namespace {

// A handle lies where no allocator starts an array, so that a launch seldom needs the lock.
constexpr std::size_t period = 64;
constexpr std::size_t offset = period - alignof(void*);

struct registry {
  detail::fork_safe_mutex mutex;
  std::unordered_set<std::uintptr_t> keys;
};

registry& live() {
  static auto* const handles = new registry;  // A handle may be released after the statics have gone.
  return *handles;
}

/// Inverted, or a leak checker would take it for a use of the handle.
std::uintptr_t key_of(const void* handle) { return ~reinterpret_cast<std::uintptr_t>(handle); }

void free_block(void* block) { ::operator delete(block, std::align_val_t{period}); }

}  // namespace

void* recognisable::operator new(std::size_t bytes) {
  std::unique_ptr<void, void (*)(void*)> block{::operator new(offset + bytes, std::align_val_t{period}),
                                               free_block};
  const std::scoped_lock held{live().mutex};
  live().keys.insert(key_of(static_cast<std::byte*>(block.get()) + offset));
  return static_cast<std::byte*>(block.release()) + offset;
}

void recognisable::operator delete(void* handle) noexcept {
  const std::scoped_lock held{live().mutex};
  live().keys.erase(key_of(handle));
  free_block(static_cast<std::byte*>(handle) - offset);
}

void refuse_buffer_handle(const void* data, std::string_view what) {
  if (reinterpret_cast<std::uintptr_t>(data) % period != offset) return;
  const std::scoped_lock held{live().mutex};
  if (!live().keys.contains(key_of(data))) return;
  throw error{errc::invalid_argument, formatted("{} is a buffer's handle, and not its memory", what),
              "Pass the address that heddle_buffer_get_data gives."};
}

}  // namespace heddle::capi
