#include "heddle/memory.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/internals.hpp"
#include "core/device/per_device.hpp"
#include "core/memory/pool.hpp"
#include "core/memory/upstream.hpp"
#include "heddle/detail/buffer.hpp"

namespace heddle {
namespace {

class pool_resource final : public std::pmr::memory_resource {
 public:
  explicit pool_resource(detail::pool& source) : pool_{source} {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    std::size_t padded = 0;
    const std::size_t padding = alignment > detail::buffer_alignment ? alignment : 0;
    if (__builtin_add_overflow(std::max<std::size_t>(bytes, 1), padding, &padded) ||
        padded > detail::largest_allocation) {
      throw detail::out_of_memory(pool_.device, pool_.kind, bytes, {}, {});
    }
    void* address = pool_.allocate({.bytes = padded, .for_any_queue = true}).release()->address;
    return std::align(alignment, bytes, address, padded);
  }

  void do_deallocate(void* pointer, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    const detail::block_hold released{detail::block_index::find(pointer)};
  }

  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  detail::pool& pool_;
};

struct device_pools {
  using one_of_each = std::array<detail::pool, detail::all_memory_kinds.size()>;

  static one_of_each make(detail::device_state& of) {
    return {{{of, memory::host}, {of, memory::pinned}, {of, memory::device}, {of, memory::unified}}};
  }
  explicit device_pools(detail::device_state& of) : usual{make(of)}, of_queues{make(of)} {}

  one_of_each usual;
  one_of_each of_queues;
};

}  // namespace

detail::pool& detail::pool_for(device_state& device, memory kind) {
  return part_of<device_pools>(device).usual.at(static_cast<std::size_t>(kind));
}

detail::pool& detail::private_pool_for(device_state& device, memory kind) {
  return part_of<device_pools>(device).of_queues.at(static_cast<std::size_t>(kind));
}

pool_statistics statistics(const device& of, memory kind, source_location where) {
  return detail::pool_for(detail::state_of(of, where), kind).statistics();
}

void trim(const device& of, memory kind, source_location where) {
  detail::pool_for(detail::state_of(of, where), kind).trim(where);
}

void trim(const device& of, source_location where) {
  for (const memory kind : detail::all_memory_kinds) trim(of, kind, where);
}

std::pmr::memory_resource* memory_resource(const device& of, memory kind, source_location where) {
  if (kind == memory::device) {
    detail::raise(errc::invalid_argument,
                  "device memory has no std::pmr resource, since the host can't reach it",
                  "Use memory::unified or memory::pinned.", where);
  }
  static auto& mutex = *new detail::fork_safe_mutex;
  static auto* const resources = new std::map<detail::pool*, pool_resource>;
  detail::pool& source = detail::pool_for(detail::state_of(of, where), kind);
  const std::scoped_lock lock{mutex};
  return &resources->try_emplace(&source, source).first->second;
}

}  // namespace heddle
