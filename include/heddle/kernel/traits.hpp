// What the kernel library needs of <type_traits>, <concepts> and <new>, under the standard's names.
#pragma once

#include "heddle/kernel/config.hpp"

namespace heddle {

/// Specialise it as `true` to vouch that a copy of a `T`'s bytes is as good as the `T`, on any device. It can
/// then be an element or a kernel, though it isn't trivially copyable.
template <class T>
inline constexpr bool enable_bytewise_copy = false;

}  // namespace heddle

namespace heddle::detail {
namespace meta {

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;
template <class T, class... Each>
inline constexpr bool is_one_of = (is_same<T, Each> || ...);
template <class T>
inline constexpr bool is_const = is_same<T, const T>;

template <class T>
struct identity {
  using type = T;
};

template <bool First, class A, class B>
struct choice : identity<A> {};
template <class A, class B>
struct choice<false, A, B> : identity<B> {};
template <bool First, class A, class B>
using conditional = typename choice<First, A, B>::type;

template <class T>
struct without_const : identity<T> {};
template <class T>
struct without_const<const T> : identity<T> {};
template <class T>
using remove_const = typename without_const<T>::type;

template <class T>
struct without_volatile : identity<T> {};
template <class T>
struct without_volatile<volatile T> : identity<T> {};
template <class T>
using remove_cv = typename without_volatile<remove_const<T>>::type;

template <class T>
struct without_reference : identity<T> {};
template <class T>
struct without_reference<T&> : identity<T> {};
template <class T>
struct without_reference<T&&> : identity<T> {};
template <class T>
using remove_cvref = remove_cv<typename without_reference<T>::type>;

template <class T>
inline constexpr bool is_void = is_same<remove_cv<T>, void>;
template <class T>
inline constexpr bool is_pointer = false;
template <class T>
inline constexpr bool is_pointer<T*> = true;
template <class T>
inline constexpr bool is_class = __is_class(T);
template <class T>
inline constexpr bool is_trivially_copyable = __is_trivially_copyable(T);

template <class T>
inline constexpr bool is_integral =
    is_one_of<remove_cv<T>, int, long, unsigned, unsigned long, bool, char, signed char, unsigned char, short,
              unsigned short, long long, unsigned long long, wchar_t, char8_t, char16_t, char32_t>;
template <class T>
inline constexpr bool is_floating_point = is_one_of<remove_cv<T>, float, double, long double>;
template <class T>
inline constexpr bool is_arithmetic = is_integral<T> || is_floating_point<T>;
template <class T>
inline constexpr bool is_scalar = is_arithmetic<T> || is_pointer<remove_cv<T>> || __is_enum(T);
/// For arithmetic types.
template <class T>
inline constexpr bool is_signed = static_cast<T>(-1) < static_cast<T>(0);

template <class T>
HEDDLE_FUNCTION T&& declval();

template <class T>
concept integral = is_integral<T>;
template <class A, class B>
concept same_as = is_same<A, B>;
template <class From, class To>
concept convertible_to = requires(void (*take)(To)) { take(declval<From>()); };

}  // namespace meta

template <class T>
inline constexpr bool copies_as_bytes =
    meta::is_trivially_copyable<T> || enable_bytewise_copy<meta::remove_cv<T>>;

/// True, or else it doesn't compile.
template <class T>
HEDDLE_FUNCTION constexpr bool can_be_element() {
  static_assert(copies_as_bytes<T>,
                "heddle: elements are copied byte for byte, so they must be trivially copyable. Vouch for a "
                "type such as a fixed-size Eigen vector with heddle::enable_bytewise_copy");
  return true;
}

template <class T>
inline constexpr bool holds_long_double = meta::is_same<meta::remove_cv<T>, long double>;
template <class T, size_t Count>
inline constexpr bool holds_long_double<T[Count]> = holds_long_double<T>;

/// True, or else it doesn't compile.
template <class T>
HEDDLE_FUNCTION constexpr bool is_same_on_every_device() {
  static_assert(!holds_long_double<T>,
                "heddle: long double has another size on a GPU. Use double, or op::exact_sum for a sum");
  return true;
}

/// For `new (in_place{address}) T(...)`.
struct in_place {
  void* address;
};

}  // namespace heddle::detail

HEDDLE_FUNCTION inline void* operator new(heddle::size_t /*size*/, heddle::detail::in_place room) {
  return room.address;
}
HEDDLE_FUNCTION inline void operator delete(void* /*address*/, heddle::detail::in_place /*room*/) {}
