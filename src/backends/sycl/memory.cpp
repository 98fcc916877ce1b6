// Allocating, describing, copying and filling unified shared memory.
#include "heddle/memory.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <sycl/usm.hpp>
#include <sycl/usm/usm_pointer_info.hpp>

#include "backends/sycl/runtime.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::sycl_backend {
namespace {

void memory_size(int device, std::size_t* free, std::size_t* total) {
  const device_slot& slot = slot_of(device);
  *total = slot.device.get_info<sycl::info::device::global_mem_size>();
  // Most drivers don't say what other programs have taken.
  *free = slot.device.has(sycl::aspect::ext_intel_free_memory)
              ? slot.device.get_info<sycl::ext::intel::info::device::free_memory>()
              : *total - std::min(*total, slot.allocated.load());
}

void allocate(int device, memory kind, std::size_t bytes, void** pointer) {
  device_slot& slot = slot_of(device);
  const auto theirs = kind == memory::pinned    ? sycl::usm::alloc::host
                      : kind == memory::unified ? sycl::usm::alloc::shared
                                                : sycl::usm::alloc::device;
  constexpr std::size_t alignment = 256;
  auto* start =
      static_cast<std::byte*>(sycl::aligned_alloc(alignment, bytes, slot.device, slot.context, theirs));
  if (start == nullptr) throw std::bad_alloc{};
  if (kind != memory::pinned) slot.allocated += bytes;
  *pointer = start;
}

void deallocate(int device, memory kind, void* pointer, std::size_t bytes) {
  device_slot& slot = slot_of(device);
  sycl::free(pointer, slot.context);
  if (kind != memory::pinned) slot.allocated -= bytes;
}

void query_pointer(const void* pointer, pointer_properties* properties) {
  const auto& devices = all_devices();
  const sycl::context& context = devices.front().context;
  const sycl::usm::alloc theirs = sycl::get_pointer_type(pointer, context);
  *properties = {};
  if (theirs == sycl::usm::alloc::unknown) return;
  const auto owner =
      std::ranges::find(devices, sycl::get_pointer_device(pointer, context), &device_slot::device);
  const memory kind = theirs == sycl::usm::alloc::host     ? memory::pinned
                      : theirs == sycl::usm::alloc::shared ? memory::unified
                                                           : memory::device;
  void* address = const_cast<void*>(pointer);
  *properties = {.known = owner != devices.end(),
                 .kind = kind,
                 .device = static_cast<int>(owner - devices.begin()),
                 .host_alias = kind != memory::device ? address : nullptr,
                 .device_alias = address};
}

/// SYCL can prefetch only towards a device, and has no portable advice. Both are hints.
void prefetch(int device, void* stream, const void* pointer, std::size_t bytes, int target) {
  if (target == device) as_queue(stream).prefetch(pointer, bytes);
}

int advise(int /*device*/, const void* /*pointer*/, std::size_t /*bytes*/, advice /*how*/) { return 0; }

/// One element for each work-item, moved as words.
template <class Word>
void move_elements(sycl::queue& q, const transfer& what, bool is_fill) {
  constexpr index_t most_items = index_t{1} << 30;
  const numbered_box<max_rank> shape{what.shape()};
  for (index_t first = 0; first < what.count(); first += most_items) {
    const sycl::range<1> items{static_cast<std::size_t>(lesser(most_items, what.count() - first))};
    q.parallel_for(items, [=](sycl::id<1> item) {
      const indices<max_rank> index = shape[first + static_cast<index_t>(item[0])];
      const auto element = [&](const strided& side) {
        std::byte* at = side.data;
        for (int d = 0; d < max_rank; ++d) at += index[d] * side.strides[d];
        return reinterpret_cast<Word*>(at);
      };
      const Word* from = is_fill ? reinterpret_cast<const Word*>(what.pattern) : element(what.from);
      Word* to = element(what.to);
      for (std::size_t k = 0; k < what.element_size / sizeof(Word); ++k) to[k] = from[k];
    });
  }
}

void move_by_kernel(sycl::queue& q, const transfer& what, bool is_fill) {
  if (what.common_alignment(is_fill) % sizeof(std::uint32_t) == 0)
    return move_elements<std::uint32_t>(q, what, is_fill);
  move_elements<std::uint8_t>(q, what, is_fill);
}

void copy(int /*device*/, void* stream, const transfer* what) {
  sycl::queue& q = as_queue(stream);
  if (!what->is_packed(what->from) || !what->is_packed(what->to)) return move_by_kernel(q, *what, false);
  q.memcpy(what->to.data, what->from.data, what->bytes());
}

template <class Word>
bool fill_words(sycl::queue& q, const transfer& what) {
  if (what.element_size != sizeof(Word) || what.common_alignment(true) < sizeof(Word)) return false;
  Word value{};
  std::copy_n(what.pattern, sizeof value, reinterpret_cast<std::byte*>(&value));
  q.fill(what.to.data, value, static_cast<std::size_t>(what.count()));
  return true;
}

void fill(int /*device*/, void* stream, const transfer* what) {
  sycl::queue& q = as_queue(stream);
  if (what->is_packed(what->to)) {
    if (std::equal(what->pattern + 1, what->pattern + what->element_size, what->pattern)) {
      q.memset(what->to.data, static_cast<int>(*what->pattern), what->bytes());
      return;
    }
    if (fill_words<std::uint32_t>(q, *what) || fill_words<std::uint64_t>(q, *what)) return;
  }
  move_by_kernel(q, *what, true);
}

}  // namespace

void add_memory(backend_table& table) {
  table.memory_size = entry<memory_size>;
  table.query_pointer = entry<query_pointer>;
  table.allocate = entry<allocate>;
  table.deallocate = entry<deallocate>;
  table.prefetch = entry<prefetch>;
  table.advise = advise;
  table.copy = entry<copy>;
  table.fill = entry<fill>;
}

}  // namespace heddle::detail::sycl_backend
