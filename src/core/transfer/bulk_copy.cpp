// Several contiguous copies at once, by all of the processor's threads.
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/base/host_threads.hpp"
#include "core/transfer/host_copy.hpp"

namespace heddle::detail {
namespace {

constexpr std::size_t part_bytes = std::size_t{64} << 10U;

void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  // The processor's own prefetcher stops at the end of each page.
  constexpr std::size_t page = 4096;
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, done);
  for (; done + line <= bytes; done += line) {
    if (done + page < bytes) __builtin_prefetch(from + done + page, 0, 2);
    for (std::size_t k = 0; k < line / sizeof(__m128i); ++k) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done) + k,
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done) + k));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

/// Parts are numbered through all the copies. Returns whether there is such a part.
bool copy_part(std::span<const bulk_copy> copies, std::size_t part) {
  for (const bulk_copy& each : copies) {
    const std::size_t offset = part * part_bytes;
    if (offset >= each.bytes) {
      part -= (each.bytes + part_bytes - 1) / part_bytes;
      continue;
    }
    const std::size_t bytes = std::min(part_bytes, each.bytes - offset);
    if (each.bypass_cache) {
      copy_past_cache(each.to + offset, each.from + offset, bytes);
    } else {
      std::memcpy(each.to + offset, each.from + offset, bytes);
    }
    return true;
  }
  return false;
}

}  // namespace

void copy_together(std::span<const bulk_copy> copies) {
  std::atomic<std::size_t> next = 0;
  const auto take_parts = [copies, &next] {
    while (copy_part(copies, next.fetch_add(1, std::memory_order_relaxed))) {
    }
  };
  std::size_t bytes = 0;
  for (const bulk_copy& each : copies) bytes += each.bytes;
  if (bytes < host_threads::parallel_copy_bytes || host_threads::size() == 1) return take_parts();
  host_threads::on_each_thread(take_parts);
}

}  // namespace heddle::detail
