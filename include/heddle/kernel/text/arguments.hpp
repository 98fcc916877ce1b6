// How each argument reaches a text's body: as what a closure holds (`stored`), what the entry takes (`raw`),
// and what the body sees (`type`).
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/text/facts.hpp"
#include "heddle/kernel/text/frames.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef HEDDLE_CHECKED
#include "heddle/kernel/text/checked_pointer.hpp"
#endif

namespace heddle::detail::texts {

/// `Alone` promises that nothing written through one argument is reached through another.
template <class T, bool Alone>
struct address_of : meta::identity<T*> {};
template <class T>
struct address_of<T, true> {
  using type = T* __restrict__;
};

/// A value, or a pointer that isn't checked.
template <class Declared, bool Checked, bool Strided, bool Alone>
struct passing {
  using raw = Declared;
  using stored = Declared;
  using type = Declared;

  template <class... Unused>
  HEDDLE_FUNCTION HEDDLE_INLINE static const Declared& make(const Declared& value,
                                                            const Unused&... /*unused*/) {
    return value;
  }
};

template <class T, bool Checked, bool Strided, bool Alone>
struct passing<T*, Checked, Strided, Alone> {
  using raw = typename address_of<T, Alone>::type;
  using stored = T*;
  using type = T*;

  template <class... Unused>
  HEDDLE_FUNCTION HEDDLE_INLINE static T* make(T* first, const Unused&... /*unused*/) {
    return first;
  }
};

#ifdef HEDDLE_CHECKED
template <class T, bool Strided, bool Alone>
  requires(!meta::is_void<T> && meta::is_same<meta::remove_cv<T>, meta::remove_const<T>>)
struct passing<T*, true, Strided, Alone> {
  using raw = typename address_of<T, Alone>::type;
  using stored = T*;
  using type = checked_pointer<T>;

  template <int Rank>
  HEDDLE_FUNCTION HEDDLE_INLINE static type make(T* first, const array_shape<Rank>& shape,
                                                 const view_checks& checks) {
    return {first, box<1>{shape.bounds.upper(0)}, checks};
  }
  /// In a pipeline, where only the iteration's own element is sure to be on the device.
  HEDDLE_FUNCTION HEDDLE_INLINE static type make(T* first, index_t own, const view_checks& checks) {
    return {first, box<1>::between({own}, {own + 1}), checks};
  }
};
#endif

/// The argument decides whether the last stride is known to be 1.
template <view_type View, bool Checked, bool Strided, bool Alone>
struct passing<View, Checked, Strided, Alone> {
  using element = typename View::element_type;
  using raw = typename address_of<element, Alone>::type;
  using stored = element*;
  using type = View;

  template <class... Checks>
  HEDDLE_FUNCTION HEDDLE_INLINE static type make(element* first, const array_shape<View::rank>& shape,
                                                 const Checks&... checks) {
    indices<View::rank> strides = shape.strides;
    if constexpr (!Strided) strides[View::rank - 1] = 1;
    return {{}, first, shape.bounds, strides, checks...};
  }
  /// For an argument that the launch will refuse.
  template <class Shape = int, class... Checks>
  HEDDLE_FUNCTION static type make(element* /*first*/, const Shape& /*shape*/ = 0,
                                   const Checks&... /*checks*/) {
    return {};
  }
};

template <int K, class Function>
struct parameter_at;
template <class First, class... Rest>
struct parameter_at<0, void(First, Rest...)> : meta::identity<First> {};
template <int K, class First, class... Rest>
struct parameter_at<K, void(First, Rest...)> : parameter_at<K - 1, void(Rest...)> {};

}  // namespace heddle::detail::texts

// The user's macros are in force where these are used, so their names are all that can be spelt.
template <int K, class Function, bool Checked, bool Strided, bool Alone>
using heddle_passing =
    heddle::detail::texts::passing<typename heddle::detail::texts::parameter_at<K, Function>::type, Checked,
                                   Strided, Alone>;
template <class Passing>
using heddle_type = typename Passing::type;
#ifdef HEDDLE_CHECKED
template <class T>
HEDDLE_FUNCTION decltype(auto) heddle_plainly(T& variable) {
  return heddle::detail::texts::plainly(variable);
}
#endif
