// One description for everything that can be viewed, copied or filled.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/view.hpp"
#include "heddle/kernel/view_checks.hpp"

namespace heddle {
template <class T>
class mirror;
}

namespace heddle::detail {

/// An array, scalar, mirror or view.
template <class S>
concept bounded = requires(S& s) {
  s.data();
  s.bounds().lower();
};

template <class S>
concept is_view = bounded<S> && requires(S& s) { s.stride(0); };

/// Those, or a standard container or span that holds its elements side by side.
template <class S>
concept storage = bounded<S> || requires(S& s) {
  std::data(s);
  std::size(s);
};

/// The element type, const if the storage can't be written.
template <class S>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<S&>()))>;

template <class S>
using value_of = std::remove_const_t<element_of<S>>;

template <class S>
concept writable_storage = storage<S> && !std::is_const_v<element_of<S>>;

/// For a forwarding reference: its elements outlive the expression. A temporary container's don't.
template <class S>
concept not_a_temporary =
    std::is_lvalue_reference_v<S> || is_view<S> || std::ranges::enable_borrowed_range<std::remove_cv_t<S>>;

template <storage S>
auto bounds_of(const S& s) {
  if constexpr (bounded<S>) {
    return s.bounds();
  } else {
    return box{std::size(s)};
  }
}

template <class S>
inline constexpr int rank_of = decltype(detail::bounds_of(std::declval<S&>()))::rank;

template <class S>
inline constexpr arrangement layout_of = layout_for<decltype(detail::bounds_of(std::declval<S&>()))>;
template <class T, int Rank>
// NOLINTNEXTLINE(*-c-style-cast): it has none
inline constexpr arrangement layout_of<strided_view<T, Rank>> = arrangement::strided;

template <storage S>
indices<rank_of<S>> strides_of(const S& s) {
  if constexpr (is_view<S>) {
    indices<S::rank> strides;
    for (int d = 0; d < S::rank; ++d) strides[d] = s.stride(d);
    return strides;
  } else {
    return packed_strides(detail::bounds_of(s));
  }
}

template <storage S>
std::string_view name_of(const S& s) {
  if constexpr (bounded<S> && !is_view<S>) {
    return s.name();
  } else {
    return {};
  }
}

template <class S>
inline constexpr bool is_mirror = false;
template <class T>
inline constexpr bool is_mirror<mirror<T>> = true;

struct mirror_access {
  /// Throws if `wanted` would write data that a mirror was lent as `in`. Other storage shows that in its
  /// type.
  template <class S>
  static void require_access([[maybe_unused]] const S& s, [[maybe_unused]] access wanted,
                             [[maybe_unused]] source_location where) {
    if constexpr (is_mirror<S>) s.untyped_.require_access(wanted, where);
  }
};

/// Storage with its type erased. Strides are in bytes.
struct region {
  void* data = nullptr;
  std::size_t element_size = 0;
  int rank = 0;
  index_t extents[max_rank]{};
  index_t strides[max_rank]{};
  std::string_view name{};
  bool is_real = false;          ///< The elements are floating-point numbers.
  bool is_column_major = false;  ///< As a flat sequence, the elements count with the first index the fastest.
};

template <class T, int Rank>
region region_of(const T* data, const box<Rank>& bounds, const indices<Rank>& strides,
                 std::string_view name) {
  static_assert(can_be_element<T>());
  region result{.data = const_cast<T*>(data),
                .element_size = sizeof(T),
                .rank = Rank,
                .name = name,
                .is_real = std::is_floating_point_v<T>};
  for (int d = 0; d < Rank; ++d) {
    result.extents[d] = bounds.extent(d);
    result.strides[d] = strides[d] * static_cast<index_t>(sizeof(T));
  }
  return result;
}

template <storage S>
region region_of(const S& s) {
  region result = region_of(std::data(s), detail::bounds_of(s), detail::strides_of(s), detail::name_of(s));
  result.is_column_major = layout_of<S> == column_major;
  return result;
}

}  // namespace heddle::detail
