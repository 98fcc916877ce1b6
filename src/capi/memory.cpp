// Buffers, copies, fills and questions about pointers.
#include "heddle/memory.hpp"

#include <limits>

#include "capi/buffer_handles.hpp"
#include "capi/handles.hpp"
#include "core/base/internals.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/memory/place.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/handles.hpp"
#include "heddle/pointer.hpp"
#include "support/formatted.hpp"

namespace hd = heddle;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)
using hd::detail::completion;
using hd::detail::region;

struct heddle_buffer_s : recognisable {
  hd::detail::buffer value;
  size_t bytes;
};
static_assert(alignof(heddle_buffer_s) == alignof(void*));

namespace {

hd::memory checked_kind(heddle_memory kind) { return checked_enum(kind, hd::memory::unified, "kind"); }

hd::detail::place locate(const hd::queue& q, const void* data) {
  return hd::detail::locate(data, hd::detail::internals::state(q.device()));
}

/// Heddle can't tell how long such memory lasts, and a GPU's driver would only pretend not to wait for it.
void refuse_callers_memory(const hd::queue& q, const region& side, std::string_view what) {
  if (side.extents[0] == 0) return;
  const hd::detail::place found = locate(q, side.data);
  if (found.kind != hd::memory::host || !hd::detail::is_callers(found)) return;
  throw hd::error{hd::errc::invalid_argument, hd::formatted("{} is the caller's own host memory", what),
                  "Use the form that waits, or keep the data in a pinned buffer."};
}

void copy(const hd::queue& q, const void* from, void* to, size_t bytes, completion done) {
  const region source = checked_region(from, bytes, 1, "from", "a copy's source");
  const region target = checked_region(to, bytes, 1, "to", "a copy's destination");
  if (done == completion::in_queue_order) {
    refuse_callers_memory(q, source, "an asynchronous copy's source");
    refuse_callers_memory(q, target, "an asynchronous copy's destination");
  } else {
    hd::detail::require_not_capturing(q, "wait for a copy", nowhere);
  }
  hd::detail::copy(q, source, target, done, nowhere);
  // The core waits only where the host can see one side.
  if (done == completion::on_return) q.wait(nowhere);
}

void fill(const hd::queue& q, void* to, size_t bytes, const void* pattern, size_t size, completion done) {
  if (size == 0) refuse_value("pattern_size", 0);
  checked_region(pattern, 1, size, "pattern", "a fill's pattern");
  if (locate(q, pattern).host_alias == nullptr) {
    throw hd::error{hd::errc::not_accessible, "a fill's pattern is device memory", "Keep it on the host."};
  }
  if (bytes % size != 0) {
    throw hd::error{hd::errc::invalid_argument,
                    hd::formatted("a pattern of {} bytes doesn't fill {} bytes evenly", size, bytes)};
  }
  const region target = checked_region(to, bytes / size, size, "to", "a fill");
  if (done == completion::in_queue_order) {
    refuse_callers_memory(q, target, "an asynchronous fill's destination");
  } else {
    hd::detail::require_not_capturing(q, "wait for a fill", nowhere);
  }
  hd::detail::fill(q, target, pattern, nowhere);
  if (done == completion::on_return) q.wait(nowhere);
}

}  // namespace

heddle_status heddle_buffer_create(heddle_queue queue, size_t count, size_t element_size, heddle_memory kind,
                                   const char* name, heddle_buffer* buffer) {
  return produce(buffer, "buffer", [&] {
    const hd::queue& q = get(queue, "queue");
    const hd::array_options options{optional_text(name), checked_kind(kind)};
    if (element_size == 0) refuse_value("element_size", 0);
    if (count > std::numeric_limits<hd::index_t>::max()) {
      throw hd::error{hd::errc::out_of_memory,
                      hd::formatted("a buffer of {} elements is more than any machine holds", count)};
    }
    return heddle_buffer_s{
        {}, {q, static_cast<hd::index_t>(count), element_size, options, nowhere}, count * element_size};
  });
}

heddle_status heddle_buffer_release(heddle_buffer buffer) { return release(buffer, "buffer"); }

heddle_status heddle_buffer_get_data(heddle_buffer buffer, void** data) {
  return answer(data, "data", [&] { return get(buffer, "buffer").data(); });
}

heddle_status heddle_buffer_get_size(heddle_buffer buffer, size_t* bytes) {
  return answer(bytes, "bytes", [&] { return checked(buffer, "buffer").bytes; });
}

heddle_status heddle_copy(heddle_queue queue, const void* from, void* to, size_t bytes) {
  return guard([&] { copy(get(queue, "queue"), from, to, bytes, completion::on_return); });
}

heddle_status heddle_copy_async(heddle_queue queue, const void* from, void* to, size_t bytes) {
  return guard([&] { copy(get(queue, "queue"), from, to, bytes, completion::in_queue_order); });
}

heddle_status heddle_fill(heddle_queue queue, void* to, size_t bytes, const void* pattern,
                          size_t pattern_size) {
  return guard([&] { fill(get(queue, "queue"), to, bytes, pattern, pattern_size, completion::on_return); });
}

heddle_status heddle_fill_async(heddle_queue queue, void* to, size_t bytes, const void* pattern,
                                size_t pattern_size) {
  return guard(
      [&] { fill(get(queue, "queue"), to, bytes, pattern, pattern_size, completion::in_queue_order); });
}

heddle_status heddle_prefetch(heddle_queue queue, const void* data, size_t bytes, heddle_device to) {
  return guard([&] {
    hd::detail::prefetch(get(queue, "queue"), checked_region(data, bytes, 1, "data", "a prefetch"),
                         get(to, "to"), nowhere);
  });
}

heddle_status heddle_advise(heddle_queue queue, const void* data, size_t bytes, heddle_advice advice) {
  return guard([&] {
    hd::detail::advise(get(queue, "queue"), checked_region(data, bytes, 1, "data", "the advice"),
                       checked_enum(advice, hd::advice::prefer_host, "advice"), nowhere);
  });
}

heddle_status heddle_pointer_info(const void* pointer, heddle_pointer_attributes* attributes) {
  return answer(attributes, "attributes", [&] {
    const hd::pointer_attributes found = hd::pointer_info(pointer);
    return heddle_pointer_attributes{hd::to_handle(found.device), found.host_alias, found.device_alias,
                                     static_cast<heddle_memory>(found.kind)};
  });
}

heddle_status heddle_accessibility(heddle_device device, const void* pointer, heddle_accessible* answer) {
  // On failure, zero would say yes.
  if (answer != nullptr) *answer = HEDDLE_ACCESSIBLE_UNKNOWN;
  return guard([&] {
    checked(answer, "answer") =
        static_cast<heddle_accessible>(hd::accessibility(get(device, "device"), pointer));
  });
}

heddle_status heddle_statistics(heddle_device device, heddle_memory kind,
                                heddle_pool_statistics* statistics) {
  return answer(statistics, "statistics", [&] {
    const hd::pool_statistics found = hd::statistics(get(device, "device"), checked_kind(kind), nowhere);
    return heddle_pool_statistics{found.in_use, found.peak, found.cached, found.upstream_calls, {}};
  });
}

heddle_status heddle_trim(heddle_device device) {
  return guard([&] { hd::trim(get(device, "device"), nowhere); });
}
