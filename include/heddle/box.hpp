// Ranges of indices in one to four dimensions.
#pragma once

#include <iosfwd>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/box.hpp"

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

}  // namespace detail

template <int Rank>
std::ostream& operator<<(std::ostream& out, const box<Rank>& range) {
  return detail::print_box(out, Rank, range.lower().data(), range.upper().data());
}

}  // namespace heddle
