// What the launchers of exact sums share. Order doesn't matter to these, so each splits the range as it
// likes.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "heddle/algorithm/long_sum.hpp"
#include "heddle/config.hpp"
#include "heddle/future.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/ops.hpp"

namespace heddle::detail {

/// With more, a word that a whole device adds into could overflow.
inline constexpr index_t most_exact_terms = index_t{1} << 47;

template <int Count>
struct terms {
  double each[Count];
};

template <int Count>
struct long_sums {
  long_sum each[Count];
};

template <class U>
HEDDLE_FUNCTION HEDDLE_INLINE double as_term(const U& result) {
  static_assert(std::is_arithmetic_v<U>, "heddle: the kernel of an exact sum must return a number");
  return static_cast<double>(result);
}

/// Turns what a kernel returned into a term for each sum.
template <int Count, class U, std::size_t... I>
HEDDLE_FUNCTION HEDDLE_INLINE terms<Count> terms_of(const U& result, std::index_sequence<I...> /*sums*/) {
  if constexpr (requires { sizeof(std::tuple_size<U>); }) {
    static_assert(std::tuple_size_v<U> == Count,
                  "heddle: the kernel must return one value for each operation");
    return {{detail::as_term(get<I>(result))...}};
  } else {
    return {{(static_cast<void>(I), detail::as_term(result))...}};
  }
}

template <int Count, class U>
HEDDLE_FUNCTION HEDDLE_INLINE terms<Count> terms_of(const U& result) {
  return detail::terms_of<Count>(result, std::make_index_sequence<Count>{});
}

}  // namespace heddle::detail
