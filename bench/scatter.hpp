// A weighted histogram as a user would write it.
#pragma once

#include <heddle/scatter.hpp>

#include "harness.hpp"

namespace bench {

/// From a file that is built REPRODUCIBLE.
template <class T>
void deposit_reproducibly(const hd::queue& q, hd::view<const int> places, hd::view<const T> terms,
                          hd::view<T> cells);

inline namespace HEDDLE_DETAIL_BUILD {

template <class T>
void deposit(const hd::queue& q, hd::view<const int> places, hd::view<const T> terms, hd::view<T> cells) {
  hd::scatter_sum(q, places.size(), cells,
                  HEDDLE_KERNEL((hd::index_t i, hd::scatter_view<T> to) { to[places[i]] += terms[i]; }),
                  {.largest_term = 1});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace bench
