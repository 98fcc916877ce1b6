// Strided copies and fills by the processor.
#include <cstring>

#include "core/base/host_threads.hpp"
#include "core/transfer/host_copy.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
namespace {

constexpr int last_dim = max_rank - 1;

struct row {
  const std::byte* from;
  std::byte* to;
  index_t from_stride;
  index_t to_stride;
  index_t count;
};

/// A size known at compile time turns each `memcpy` into one move.
template <std::size_t Size>
void copy_row(row r, std::size_t size = Size) {
  if constexpr (Size > 0) {
    if (r.from_stride == 0 && r.to_stride == Size) {
      std::byte element[Size];
      std::memcpy(element, r.from, Size);
      for (index_t i = 0; i < r.count; ++i) std::memcpy(r.to + i * index_t{Size}, element, Size);
      return;
    }
  }
  for (index_t i = 0; i < r.count; ++i)
    std::memcpy(r.to + i * r.to_stride, r.from + i * r.from_stride, Size > 0 ? Size : size);
}

void copy_any_row(const row& r, std::size_t size) {
  if (r.from_stride == static_cast<index_t>(size) && r.to_stride == r.from_stride) {
    std::memcpy(r.to, r.from, static_cast<std::size_t>(r.count) * size);
    return;
  }
  switch (size) {
    case 1:
      return copy_row<1>(r);
    case 2:
      return copy_row<2>(r);
    case 4:
      return copy_row<4>(r);
    case 8:
      return copy_row<8>(r);
    case 16:
      return copy_row<16>(r);
    default:
      return copy_row<0>(r, size);
  }
}

}  // namespace

void copy_on_host(const transfer& what, index_t first, index_t last) {
  const numbered_box<max_rank> shape{what.shape()};
  while (first < last) {
    const indices<max_rank> index = shape[first];
    const auto address = [&](const strided& side) {
      index_t offset = 0;
      for (int d = 0; d < max_rank; ++d) offset += index[d] * side.strides[d];
      return side.data + offset;
    };
    const index_t count = lesser(last - first, what.extents[last_dim] - index[last_dim]);
    copy_any_row(
        {address(what.from), address(what.to), what.from.strides[last_dim], what.to.strides[last_dim], count},
        what.element_size);
    first += count;
  }
}

void copy_on_threads(const transfer& what, index_t first, index_t last) {
  if (static_cast<std::size_t>(last - first) * what.element_size < host_threads::parallel_copy_bytes)
    return copy_on_host(what, first, last);
  host_threads::split(last - first, 64,
                      [&](index_t begin, index_t end) { copy_on_host(what, first + begin, first + end); });
}

transfer as_copy(const transfer& fill) {
  transfer result = fill;
  result.from = {.data = const_cast<std::byte*>(fill.pattern), .strides = {}};
  return result;
}

}  // namespace heddle::detail
