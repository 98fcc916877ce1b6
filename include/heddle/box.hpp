// Ranges of indices in one to six dimensions.
#pragma once

#include <iosfwd>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/box.hpp"
#include "heddle/kernel/index_types.hpp"

namespace heddle {
namespace detail {

HEDDLE_API index_t checked_size(int rank, const index_t* lower, const index_t* upper, source_location where);
HEDDLE_API std::ostream& print_box(std::ostream& out, int rank, const index_t* lower, const index_t* upper);

/// The box's size, or an error if an extent is negative or the size doesn't fit an index.
template <int Rank>
index_t checked_size(const box<Rank>& range, source_location where) {
  if (Rank == 1 && range.lower(0) == 0 && range.upper(0) >= 0) return range.upper(0);
  const box<Rank> copy = range;  // So that the caller's can stay in registers.
  return checked_size(Rank, copy.lower().data(), copy.upper().data(), where);
}

[[noreturn]] HEDDLE_API void refuse_narrow_indices(int rank, const index_t* lower, const index_t* upper,
                                                   source_location where);

/// As `checked_size`, with an error too if `Kernel` takes its indices in a type that can't hold them.
template <class Kernel, int Rank>
index_t checked_size_for(const box<Rank>& range, source_location where) {
  const index_t size = detail::checked_size(range, where);
  if (!can_take_all<Kernel>(range))
    refuse_narrow_indices(Rank, range.lower().data(), range.upper().data(), where);
  return size;
}

}  // namespace detail

template <int Rank>
std::ostream& operator<<(std::ostream& out, const box<Rank>& range) {
  return detail::print_box(out, Rank, range.lower().data(), range.upper().data());
}

}  // namespace heddle
