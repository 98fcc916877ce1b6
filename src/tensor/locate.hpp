// Checking an index of a gather or a scatter. Generated kernels include this text too.
#pragma once

#include "heddle/kernel/failure.hpp"

namespace heddle::detail::element {

/// The index counted from the front, or -1 if it is out of bounds.
HEDDLE_FUNCTION HEDDLE_INLINE index_t located(index_t index, index_t length) {
  const index_t from_front = index < 0 ? index + length : index;
  return static_cast<uint64_t>(from_front) < static_cast<uint64_t>(length) ? from_front : -1;
}

HEDDLE_FUNCTION HEDDLE_INLINE bad_index outside(index_t index, index_t length) {
  return {.array = nullptr, .rank = 1, .index = {index}, .lower = {0}, .upper = {length}};
}

/// What the error calls the array.
#define HEDDLE_INDEXED_AXIS "the axis that an earlier subscript picks from"

}  // namespace heddle::detail::element
