// Several reductions in one pass.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/op.hpp"

namespace heddle {

/// A tuple that is trivially copyable and works in kernels. Unpack it with `auto [a, b] = ...` or `get<I>`.
template <class First, class... Rest>
class values {
  struct nothing {};

 public:
  static constexpr std::size_t member_count = 1 + sizeof...(Rest);

  values() = default;
  HEDDLE_FUNCTION constexpr values(const First& first, const Rest&... rest) : first_{first}, rest_{rest...} {}

  template <std::size_t I>
  HEDDLE_FUNCTION constexpr const auto& get() const {
    if constexpr (I == 0) {
      return first_;
    } else if constexpr (sizeof...(Rest) == 1) {
      return rest_;
    } else {
      return rest_.template get<I - 1>();
    }
  }

 private:
  template <class... T>
  struct tail {
    using type = values<T...>;
  };
  template <class T>
  struct tail<T> {
    using type = T;
  };

  template <class, int>
  friend struct detail::lane_array;

  HEDDLE_FUNCTION constexpr values(detail::in_place /*tag*/, const First& first,
                                   const typename tail<Rest...>::type& rest)
      : first_{first}, rest_{rest} {}

  static_assert(sizeof...(Rest) > 0, "heddle: values and ops hold two or more");
  First first_;
  typename tail<Rest...>::type rest_;
};

template <std::size_t I, class... T>
HEDDLE_FUNCTION constexpr const auto& get(const values<T...>& all) {
  return all.template get<I>();
}

/// One operation made of several: `ops{op::sum<double>{}, op::max<double>{}}`. The kernel returns
/// `values{a, b}`, or a single value for them all.
template <operation... Op>
class ops {
  using positions = std::index_sequence_for<Op...>;

 public:
  using value_type = values<typename Op::value_type...>;

  ops() = default;
  HEDDLE_FUNCTION constexpr explicit ops(const Op&... each) : each_{each...} {}

  constexpr value_type identity() const { return identities(positions{}); }

  HEDDLE_FUNCTION constexpr value_type operator()(const value_type& a, const value_type& b) const {
    return combine(a, b, positions{});
  }

  template <class U>
  HEDDLE_FUNCTION constexpr value_type lift(detail::lifting /*tag*/, const U& result, index_t index) const {
    return lift_each(result, index, positions{});
  }

 private:
  template <std::size_t... I>
  constexpr value_type identities(std::index_sequence<I...> /*positions*/) const {
    return {static_cast<typename Op::value_type>(get<I>(each_).identity())...};
  }

  template <std::size_t... I>
  HEDDLE_FUNCTION constexpr value_type combine(const value_type& a, const value_type& b,
                                               std::index_sequence<I...> /*positions*/) const {
    return {static_cast<typename Op::value_type>(get<I>(each_)(get<I>(a), get<I>(b)))...};
  }

  template <class U, std::size_t... I>
  HEDDLE_FUNCTION constexpr value_type lift_each(const U& result, index_t index,
                                                 std::index_sequence<I...> /*positions*/) const {
    if constexpr (requires { sizeof(std::tuple_size<U>); }) {
      static_assert(std::tuple_size_v<U> == sizeof...(Op),
                    "heddle: the kernel must return one value for each operation");
      return {detail::lift(get<I>(each_), get<I>(result), index)...};
    } else {
      return {detail::lift(get<I>(each_), result, index)...};
    }
  }

  values<Op...> each_;
};

namespace detail {

template <class First, class Second, class... Rest, int Count>
struct lane_array<values<First, Second, Rest...>, Count> {
  using whole = values<First, Second, Rest...>;

  HEDDLE_FUNCTION HEDDLE_INLINE whole get(index_t lane) const {
    return {in_place{}, first.get(lane), rest.get(lane)};
  }
  HEDDLE_FUNCTION HEDDLE_INLINE void set(index_t lane, const whole& all) {
    first.set(lane, all.first_);
    rest.set(lane, all.rest_);
  }

  lane_array<First, Count> first;
  lane_array<decltype(whole::rest_), Count> rest;
};

}  // namespace detail
}  // namespace heddle

template <class... T>
struct std::tuple_size<heddle::values<T...>> : std::integral_constant<std::size_t, sizeof...(T)> {};

template <std::size_t I, class... T>
struct std::tuple_element<I, heddle::values<T...>> {
  using type = std::remove_reference_t<decltype(std::declval<heddle::values<T...>>().template get<I>())>;
};
