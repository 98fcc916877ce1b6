// Updating one element from many iterations.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef HEDDLE_DETAIL_GPU_PASS
#include HEDDLE_DETAIL_DEVICE_HEADER(atomic)
#define HEDDLE_DETAIL_ATOMIC ::heddle::detail::gpu_atomic
#else
#include "heddle/kernel/host/atomic.hpp"
#define HEDDLE_DETAIL_ATOMIC ::heddle::detail::host_atomic
#endif

namespace heddle {
namespace detail {

/// A `std::memory_order`, or the library's own.
struct any_memory_order {
  template <class Order>
    requires requires { Order::seq_cst; }
  HEDDLE_FUNCTION constexpr any_memory_order(Order given) : value{static_cast<memory_order>(given)} {}

  memory_order value;
};

}  // namespace detail

/// A 32- or 64-bit integer, `float` or `double`, and not const.
template <class T>
concept atomic_value =
    detail::meta::is_arithmetic<T> && detail::meta::same_as<T, detail::meta::remove_cv<T>> &&
    (sizeof(T) == 4 || sizeof(T) == 8);

inline namespace HEDDLE_DETAIL_CHECKING {

/// Atomic access to an element of an `inout` or scratch view, among all the iterations on one device. It has
/// the members of `std::atomic_ref`, but their order is relaxed unless one is given. Integers wrap.
template <atomic_value T>
class atomic_ref {
  using ordering = detail::any_memory_order;
  static constexpr auto relaxed = detail::memory_order::relaxed;

 public:
  using value_type = T;
  using difference_type = T;
  static constexpr bool is_always_lock_free = true;
  static constexpr size_t required_alignment = sizeof(T);

  HEDDLE_FUNCTION explicit atomic_ref(T& element) : at_{&element} {
#ifdef HEDDLE_DETAIL_TELLS_SIM
    HEDDLE_DETAIL_CORE(note_atomic)(at_);
#endif
  }
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  ~atomic_ref() = default;

  HEDDLE_FUNCTION bool is_lock_free() const { return true; }

  HEDDLE_FUNCTION T load(ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::load(at_, order.value);
  }
  HEDDLE_FUNCTION void store(T value, ordering order = relaxed) const {
    HEDDLE_DETAIL_ATOMIC::store(at_, value, order.value);
  }
  HEDDLE_FUNCTION T exchange(T value, ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::exchange(at_, value, order.value);
  }

  /// Stores `desired` if the element has the bits of `expected`. Otherwise `expected` gets the element.
  HEDDLE_FUNCTION bool compare_exchange_strong(T& expected, T desired, ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::compare_exchange(at_, expected, desired, order.value);
  }
  HEDDLE_FUNCTION bool compare_exchange_strong(T& expected, T desired, ordering success,
                                               ordering failure) const {
    const bool covered = failure.value == relaxed || failure.value == success.value;
    return compare_exchange_strong(expected, desired,
                                   covered ? success.value : detail::memory_order::seq_cst);
  }
  /// The same: it never fails without cause.
  template <class... Orders>
  HEDDLE_FUNCTION bool compare_exchange_weak(T& expected, T desired, Orders... orders) const {
    return compare_exchange_strong(expected, desired, orders...);
  }

  // Each `fetch_` returns the value before.
  HEDDLE_FUNCTION T fetch_add(T operand, ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::add(at_, operand, order.value);
  }
  HEDDLE_FUNCTION T fetch_sub(T operand, ordering order = relaxed) const {
    return fetch_add(negated(operand), order.value);
  }
  /// NaN wins, as in `op::min`.
  HEDDLE_FUNCTION T fetch_min(T operand, ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::keep_extreme<false>(at_, operand, order.value);
  }
  HEDDLE_FUNCTION T fetch_max(T operand, ordering order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::keep_extreme<true>(at_, operand, order.value);
  }
  HEDDLE_FUNCTION T fetch_and(T operand, ordering order = relaxed) const
    requires detail::meta::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_and(at_, operand, order.value);
  }
  HEDDLE_FUNCTION T fetch_or(T operand, ordering order = relaxed) const
    requires detail::meta::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_or(at_, operand, order.value);
  }
  HEDDLE_FUNCTION T fetch_xor(T operand, ordering order = relaxed) const
    requires detail::meta::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_xor(at_, operand, order.value);
  }

  // The operators are relaxed. All but `x++` and `x--` return the value after.
  HEDDLE_FUNCTION operator T() const { return load(); }
  HEDDLE_FUNCTION T operator=(T value) const {  // NOLINT(misc-unconventional-assign-operator)
    store(value);
    return value;
  }
  HEDDLE_FUNCTION T operator+=(T operand) const {
    return static_cast<T>(static_cast<wrapping>(fetch_add(operand)) + static_cast<wrapping>(operand));
  }
  HEDDLE_FUNCTION T operator-=(T operand) const { return *this += negated(operand); }
  HEDDLE_FUNCTION T operator&=(T operand) const { return fetch_and(operand) & operand; }
  HEDDLE_FUNCTION T operator|=(T operand) const { return fetch_or(operand) | operand; }
  HEDDLE_FUNCTION T operator^=(T operand) const { return fetch_xor(operand) ^ operand; }
  HEDDLE_FUNCTION T operator++() const { return *this += 1; }
  HEDDLE_FUNCTION T operator--() const { return *this -= 1; }
  HEDDLE_FUNCTION T operator++(int) const { return fetch_add(1); }
  HEDDLE_FUNCTION T operator--(int) const { return fetch_sub(1); }

 private:
  using wrapping = detail::meta::conditional<detail::meta::integral<T>, detail::bits_of<T>, T>;

  HEDDLE_FUNCTION static T negated(T value) { return static_cast<T>(-static_cast<wrapping>(value)); }

  T* at_;
};

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace heddle

#undef HEDDLE_DETAIL_ATOMIC
