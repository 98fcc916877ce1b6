// Describing copies and fills in the simplest form that a back end can be given.
#pragma once

#include <cstddef>

#include "backends/table.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"

namespace heddle::detail {

index_t count_of(const region& elements);

/// Throws unless the two have the same extents, or one is flat and has as many elements.
void require_same_shape(const region& from, const region& to, source_location where);

/// For regions of the same shape that aren't empty. It goes through one of them in the order of its memory.
transfer copy_between(const region& from, const region& to, bool in_order_of_source = false);
transfer packed_copy(const void* from, void* to, index_t count, std::size_t element_size);
transfer zeroing(void* to, std::size_t bytes);

/// The same shape as `model`, stored without gaps at `data`.
region packed_like(const region& model, void* data);
strided packed_like(const transfer& model, std::byte* data);

struct byte_range {
  std::byte* begin;
  std::byte* end;

  std::size_t size() const { return static_cast<std::size_t>(end - begin); }
  bool overlaps(const byte_range& other) const { return begin < other.end && other.begin < end; }
};

/// From the lowest byte of a region that isn't empty to its highest.
byte_range span_of(const region& elements);

}  // namespace heddle::detail
