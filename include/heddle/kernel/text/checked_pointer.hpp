// What stands for a pointer parameter whose subscripts are checked.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/text/checks.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail::texts {

/// Whatever can index a pointer, such as an enumerator.
struct pointer_subscript : subscript {
  template <class I>
    requires requires(const char* pointer, const I& i) { pointer + i; }
  HEDDLE_FUNCTION pointer_subscript(const I& i, source_location at = source_location::current())
      : subscript{static_cast<index_t>(+i), at} {}
};

/// `x[address_at{k}]` stands for a text's `&x[k]`.
struct address_at {
  pointer_subscript position;
};

/// It does what a pointer does, and converts to one. The conversions are templates, so that they don't make
/// the built-in subscript a rival of its own.
template <class T>
class checked_pointer {
 public:
  HEDDLE_FUNCTION checked_pointer(T* first, const box<1>& bounds, const view_checks& checks)
      : first_{first}, at_{first}, bounds_{bounds}, checks_{checks} {}
  HEDDLE_FUNCTION checked_pointer(decltype(nullptr) /*none*/)
      : checked_pointer{nullptr, 0, {"nullptr", -1, false, nullptr}} {}
  template <meta::same_as<meta::remove_const<T>> Writable>
    requires meta::is_const<T>
  HEDDLE_FUNCTION checked_pointer(const checked_pointer<Writable>& other)
      : first_{other.first_}, at_{other.at_}, bounds_{other.bounds_}, checks_{other.checks_} {}

  HEDDLE_FUNCTION HEDDLE_INLINE T& operator[](pointer_subscript i) const {
    const index_t index = (at_ - first_) + i.value;
    return *checks_.element(first_, index, indices<1>{index}, bounds_, i);
  }
  HEDDLE_FUNCTION HEDDLE_INLINE T* operator[](address_at wanted) const {
    const index_t steps = wanted.position.value;
    const index_t index = (at_ - first_) + steps;
    return bounds_.lower(0) <= index && index <= bounds_.upper(0) ? at_ + steps : &(*this)[wanted.position];
  }
  HEDDLE_FUNCTION HEDDLE_INLINE T& operator*() const {
    return (*this)[pointer_subscript{0, source_location{}}];
  }
  HEDDLE_FUNCTION HEDDLE_INLINE T* operator->() const { return &**this; }

  HEDDLE_FUNCTION T*& address() { return at_; }
  HEDDLE_FUNCTION T* address() const { return at_; }
  template <class U>
  HEDDLE_FUNCTION explicit(!meta::convertible_to<T*, U*>) operator U*() const {
    return (U*)at_;  // NOLINT(*-cast*)
  }
  HEDDLE_FUNCTION explicit operator bool() const { return at_ != nullptr; }

  HEDDLE_FUNCTION checked_pointer& operator+=(index_t steps) {
    at_ += steps;
    return *this;
  }
  HEDDLE_FUNCTION checked_pointer& operator-=(index_t steps) { return *this += -steps; }
  HEDDLE_FUNCTION checked_pointer& operator++() { return *this += 1; }
  HEDDLE_FUNCTION checked_pointer& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION checked_pointer operator++(int) { return ++*this - 1; }
  HEDDLE_FUNCTION checked_pointer operator--(int) { return --*this + 1; }
  HEDDLE_FUNCTION friend checked_pointer operator+(checked_pointer p, index_t steps) { return p += steps; }
  HEDDLE_FUNCTION friend checked_pointer operator+(index_t steps, checked_pointer p) { return p += steps; }
  HEDDLE_FUNCTION friend checked_pointer operator-(checked_pointer p, index_t steps) { return p -= steps; }

  template <class U>
  HEDDLE_FUNCTION index_t operator-(const checked_pointer<U>& other) const {
    return at_ - other.at_;
  }
  HEDDLE_FUNCTION bool operator==(decltype(nullptr) /*none*/) const { return at_ == nullptr; }
#define HEDDLE_DETAIL_COMPARISON(symbol)                                        \
  template <class U>                                                            \
  HEDDLE_FUNCTION bool operator symbol(const checked_pointer<U>& other) const { \
    return at_ symbol other.at_;                                                \
  }
  HEDDLE_DETAIL_COMPARISON(==)
  HEDDLE_DETAIL_COMPARISON(!=)
  HEDDLE_DETAIL_COMPARISON(<)
  HEDDLE_DETAIL_COMPARISON(<=)
  HEDDLE_DETAIL_COMPARISON(>)
  HEDDLE_DETAIL_COMPARISON(>=)
#undef HEDDLE_DETAIL_COMPARISON

 private:
  template <class>
  friend class checked_pointer;

  T* first_;
  T* at_;
  box<1> bounds_;
  view_checks checks_;
};

/// For a text that needs a real pointer somewhere, as a template's argument or in a cast: the pointer, or any
/// other variable as it is.
template <class T>
HEDDLE_FUNCTION T& plainly(T& variable) {
  return variable;
}
template <class T>
HEDDLE_FUNCTION T*& plainly(checked_pointer<T>& pointer) {
  return pointer.address();
}
template <class T>
HEDDLE_FUNCTION T* plainly(const checked_pointer<T>& pointer) {
  return pointer.address();
}

}  // namespace heddle::detail::texts
