#include "heddle/box.hpp"

#include "core/base/text.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {

index_t checked_size(int rank, const index_t* lower, const index_t* upper, source_location where) {
  index_t size = 1;
  bool too_large = false;
  bool empty = false;
  for (int d = 0; d < rank; ++d) {
    index_t extent = 0;
    const bool wrapped = __builtin_sub_overflow(upper[d], lower[d], &extent);
    if (!wrapped && extent < 0) {
      throw error{errc::invalid_argument,
                  formatted("the extent {} is negative", extent),
                  "An unsigned size of 2^63 or more shows as negative, too.",
                  {.where = where}};
    }
    empty |= upper[d] == lower[d];
    too_large |= wrapped || __builtin_mul_overflow(size, extent, &size);
  }
  if (empty) return 0;
  if (too_large) {
    throw error{errc::invalid_argument,
                formatted("the box {} has 2^63 indices or more", box_text(rank, lower, upper)),
                {},
                {.where = where}};
  }
  return size;
}

void refuse_narrow_indices(int rank, const index_t* lower, const index_t* upper, source_location where) {
  throw error{errc::invalid_argument,
              formatted("the kernel's parameters can't hold the indices of {}", box_text(rank, lower, upper)),
              "Take each index as a heddle::index_t.",
              {.where = where}};
}

}  // namespace heddle::detail
