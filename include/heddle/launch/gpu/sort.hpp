// Sorting numbers on a GPU with the vendor's library, and keeping NaNs in their order around it.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/gpu/library.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// Tests the bits, so that no compiler option can assume the answer.
template <class Key>
struct has_nan_bits {
  HEDDLE_FUNCTION bool operator()(Key key) const {
    using word = word_of<Key>;
    constexpr Key infinity = std::numeric_limits<Key>::infinity();
    return (__builtin_bit_cast(word, key) << 1U) > (__builtin_bit_cast(word, infinity) << 1U);
  }
};

/// Puts the NaNs aside in their order, and leaves in their places one pattern that sorts last.
template <class Word>
struct hide_nans {
  selection_view nans;
  Word* keys;
  Word* aside;
  Word last;

  HEDDLE_FUNCTION void operator()(index_t group) const {
    if (nans.masks[group] == 0) return;
    for (index_t i = group * selection_group; i < (group + 1) * selection_group; ++i) {
      if (!nans.passes(i)) continue;
      aside[nans.rank(i)] = keys[i];
      keys[i] = last;
    }
  }
};

template <class Word>
struct restore_nans {
  selection_view nans;
  Word* keys;
  const Word* aside;
  index_t size;
  index_t stride;

  HEDDLE_FUNCTION void operator()(index_t first) const {
    const index_t count = nans.count();
    for (index_t k = first; k < count; k += stride) keys[size - count + k] = aside[k];
  }
};

namespace native {

template <bool Descending, class Key, class Value>
void radix_sort(const algorithm_call& call, const sort_job<Key, Value>& job) {
  using word = word_of<Key>;
  if constexpr (std::floating_point<Key>) {
    // The library would split NaNs by their sign, and order them by their payload.
    const selection nans{call, detail::reading(job.home.keys, job.size), job.size, has_nan_bits<Key>{}};
    auto aside = call.temporary<word>(job.size);
    auto* keys = reinterpret_cast<word*>(job.home.keys);
    const index_t groups = divide_up(job.size, selection_group);
    const word last = std::numeric_limits<word>::max() >> (Descending ? 0U : 1U);
    detail::step(call, groups, hide_nans<word>{nans.read(), keys, aside.data(), last});
    native::library_radix_sort<Descending>(call, job);
    detail::step(call, groups, restore_nans<word>{nans.read(), keys, aside.data(), job.size, groups});
  } else {
    // Types of one size and sign share the library's kernels, which are slow to compile.
    using same = std::conditional_t<std::is_signed_v<Key>, std::make_signed_t<word>, word>;
    native::library_radix_sort<Descending>(
        call, sort_job<same, Value>{{reinterpret_cast<same*>(job.home.keys), job.home.values},
                                    {reinterpret_cast<same*>(job.spare.keys), job.spare.values},
                                    job.size});
  }
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
