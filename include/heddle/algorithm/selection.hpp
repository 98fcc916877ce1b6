// Which elements pass a test, and where each goes. One version, on loops and a scan, serves every device.
#pragma once

#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/ordered_scan.hpp"
#include "heddle/array.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/op.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// Elements share a mask and a count in groups of this many, which keeps the scan short.
inline constexpr int selection_group = 64;

// Compilers for both sides turn this into one instruction where there is one.
HEDDLE_FUNCTION HEDDLE_INLINE index_t count_bits(std::uint64_t mask) { return __builtin_popcountll(mask); }

template <class T>
struct counting_from {
  index_t lower;

  HEDDLE_FUNCTION T operator[](index_t i) const { return static_cast<T>(lower + i); }
};

template <class T>
struct three_parts {
  T* first;
  T* second;
  T* rest;
};

template <class Source, class Predicate>
struct test_elements {
  Source source;
  Predicate predicate;
  unsigned char* flags;

  HEDDLE_FUNCTION void operator()(index_t i) const { flags[i] = predicate(source[i]) ? 1 : 0; }
};

/// Turns each group's flags, a byte each, into a mask and a count.
struct pack_flags {
  view<const std::uint64_t> flags;
  std::uint64_t* masks;
  index_t* counts;
  index_t size;

  HEDDLE_FUNCTION void operator()(index_t group) const {
    const index_t first = group * selection_group;
    std::uint64_t mask = 0;
    if (size - first >= selection_group) {
      HEDDLE_UNROLL
      for (unsigned word = 0; word < 8; ++word) {
        // The product gathers the low bit of each byte in its top byte.
        mask |= (flags[first / 8 + word] * 0x0102040810204080U >> 56U) << (8 * word);
      }
    } else {
      const auto* bytes = reinterpret_cast<const unsigned char*>(flags.data());
      for (index_t i = first; i < size; ++i) mask |= std::uint64_t{bytes[i]} << (i - first);
    }
    masks[group] = mask;
    counts[group] = count_bits(mask);
  }
};

/// What a kernel holds to read a selection.
struct selection_view {
  view<const std::uint64_t> masks;
  view<const index_t> before;

  HEDDLE_FUNCTION bool passes(index_t i) const { return (masks[group_of(i)] & bit_of(i)) != 0; }
  /// How many of the elements before `i` pass.
  HEDDLE_FUNCTION index_t rank(index_t i) const {
    return before[group_of(i)] + count_bits(masks[group_of(i)] & (bit_of(i) - 1));
  }
  /// The mask from `i` to the end of its group, with the bit for `i` the lowest.
  HEDDLE_FUNCTION std::uint64_t mask_from(index_t i) const {
    return masks[group_of(i)] >> static_cast<std::uint64_t>(i) % selection_group;
  }
  HEDDLE_FUNCTION index_t count() const { return before[before.size() - 1]; }

 private:
  HEDDLE_FUNCTION static std::uint64_t group_of(index_t i) {
    return static_cast<std::uint64_t>(i) / selection_group;
  }
  HEDDLE_FUNCTION static std::uint64_t bit_of(index_t i) {
    return std::uint64_t{1} << static_cast<std::uint64_t>(i) % selection_group;
  }
};

class selection {
 public:
  /// Calls `predicate(source[i])` once for each `i` below `size`.
  template <class Source, class Predicate>
  selection(const algorithm_call& call, const Source& source, index_t size, const Predicate& predicate)
      : selection{call, flags_for(call, source, size, predicate).data(), size} {}

  /// From a byte of zero or one for each element.
  selection(const algorithm_call& call, const std::uint64_t* flags, index_t size)
      // An empty group at the end gets the total.
      : masks_{call.temporary<std::uint64_t>(divide_up(size, selection_group) + 1)},
        before_{call.temporary<index_t>(masks_.size())} {
    detail::step(call, masks_.size(),
                 pack_flags{detail::reading(flags, divide_up(size, 8)), masks_.data(), before_.data(), size});
    detail::ordered_scan<true>(
        call, scan_job<op::sum<index_t>>{{}, 0, before_.data(), before_.data(), before_.size()});
  }

  const index_t* count() const { return before_.data() + before_.size() - 1; }

  selection_view read() const {
    return {detail::reading(masks_.data(), masks_.size()), detail::reading(before_.data(), before_.size())};
  }

 private:
  template <class Source, class Predicate>
  static array<std::uint64_t> flags_for(const algorithm_call& call, const Source& source, index_t size,
                                        const Predicate& predicate) {
    auto flags = call.temporary<std::uint64_t>(divide_up(size, 8));
    detail::step(call, size, detail::build_around<bool>(predicate, [&]<class F>(const F& test) {
                   return test_elements<Source, F>{source, test,
                                                   reinterpret_cast<unsigned char*>(flags.data())};
                 }));
    return flags;
  }

  array<std::uint64_t> masks_;
  array<index_t> before_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
