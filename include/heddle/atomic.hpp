// Updating one element from many iterations.
#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/bits.hpp"
#include "heddle/detail/view_checks.hpp"

#ifdef HEDDLE_DETAIL_GPU_PASS
#include HEDDLE_DETAIL_NATIVE_HEADER(atomic)
#define HEDDLE_DETAIL_ATOMIC ::heddle::detail::gpu_atomic
#else
#include "heddle/launch/host_atomic.hpp"
#define HEDDLE_DETAIL_ATOMIC ::heddle::detail::host_atomic
#endif

namespace heddle {

/// A 32- or 64-bit integer, `float` or `double`, and not const.
template <class T>
concept atomic_value =
    std::is_arithmetic_v<T> && std::same_as<T, std::remove_cv_t<T>> && (sizeof(T) == 4 || sizeof(T) == 8);

inline namespace HEDDLE_DETAIL_CHECKING {

/// Atomic access to an element of an `inout` or scratch view, among all the iterations on one device. It has
/// the members of `std::atomic_ref`, but their order is relaxed unless one is given. Integers wrap.
template <atomic_value T>
class atomic_ref {
  static constexpr std::memory_order relaxed = std::memory_order_relaxed;

 public:
  using value_type = T;
  using difference_type = T;
  static constexpr bool is_always_lock_free = true;
  static constexpr std::size_t required_alignment = sizeof(T);

  HEDDLE_FUNCTION explicit atomic_ref(T& element) : at_{&element} {
#if defined(HEDDLE_CHECKED) && !defined(HEDDLE_DETAIL_GPU_PASS)
    detail::note_atomic(at_);
#endif
  }
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  ~atomic_ref() = default;

  HEDDLE_FUNCTION bool is_lock_free() const { return true; }

  HEDDLE_FUNCTION T load(std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::load(at_, order);
  }
  HEDDLE_FUNCTION void store(T value, std::memory_order order = relaxed) const {
    HEDDLE_DETAIL_ATOMIC::store(at_, value, order);
  }
  HEDDLE_FUNCTION T exchange(T value, std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::exchange(at_, value, order);
  }

  /// Stores `desired` if the element has the bits of `expected`. Otherwise `expected` gets the element.
  HEDDLE_FUNCTION bool compare_exchange_strong(T& expected, T desired,
                                               std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::compare_exchange(at_, expected, desired, order);
  }
  HEDDLE_FUNCTION bool compare_exchange_strong(T& expected, T desired, std::memory_order success,
                                               std::memory_order failure) const {
    const bool covered = failure == relaxed || failure == success;
    return compare_exchange_strong(expected, desired, covered ? success : std::memory_order_seq_cst);
  }
  /// The same: it never fails without cause.
  template <std::same_as<std::memory_order>... Orders>
  HEDDLE_FUNCTION bool compare_exchange_weak(T& expected, T desired, Orders... orders) const {
    return compare_exchange_strong(expected, desired, orders...);
  }

  // Each `fetch_` returns the value before.
  HEDDLE_FUNCTION T fetch_add(T operand, std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::add(at_, operand, order);
  }
  HEDDLE_FUNCTION T fetch_sub(T operand, std::memory_order order = relaxed) const {
    return fetch_add(negated(operand), order);
  }
  /// NaN wins, as in `op::min`.
  HEDDLE_FUNCTION T fetch_min(T operand, std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::keep_extreme<false>(at_, operand, order);
  }
  HEDDLE_FUNCTION T fetch_max(T operand, std::memory_order order = relaxed) const {
    return HEDDLE_DETAIL_ATOMIC::keep_extreme<true>(at_, operand, order);
  }
  HEDDLE_FUNCTION T fetch_and(T operand, std::memory_order order = relaxed) const
    requires std::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_and(at_, operand, order);
  }
  HEDDLE_FUNCTION T fetch_or(T operand, std::memory_order order = relaxed) const
    requires std::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_or(at_, operand, order);
  }
  HEDDLE_FUNCTION T fetch_xor(T operand, std::memory_order order = relaxed) const
    requires std::integral<T>
  {
    return HEDDLE_DETAIL_ATOMIC::bit_xor(at_, operand, order);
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
  using wrapping = std::conditional_t<std::integral<T>, detail::bits_of<T>, T>;

  HEDDLE_FUNCTION static T negated(T value) { return static_cast<T>(-static_cast<wrapping>(value)); }

  T* at_;
};

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace heddle

#undef HEDDLE_DETAIL_ATOMIC
