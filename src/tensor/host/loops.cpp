#include "tensor/host/loops.hpp"

#include <array>
#include <type_traits>

#include "heddle/launch/host/isa.hpp"
#include "tensor/element.hpp"
#include "tensor/with_type.hpp"

namespace heddle::detail::fusion {
namespace {

using element::rule;
using tensors::dtype;

template <class Step, class T>
void compute(void* results, const void* a, const void* b, const void* c, index_t count) {
  using first = std::conditional_t<Step::kind == rule::choice, element::u8, T>;
  using result = decltype(Step::on(first{}, T{}, T{}));
#pragma omp simd
  for (index_t i = 0; i < count; ++i) {
    static_cast<result*>(results)[i] =
        Step::on(static_cast<const first*>(a)[i], Step::arity > 1 ? static_cast<const T*>(b)[i] : T{},
                 Step::arity > 2 ? static_cast<const T*>(c)[i] : T{});
  }
}

template <class Step>
vector_loop loop_of(dtype type) {
  return with_type(type, []<class T>(T /*tag*/) -> vector_loop {
    if constexpr (!element::computes_in<Step::kind, T>) {
      return nullptr;
    } else {
      return host::vectorised<&compute<Step, T>>::best();
    }
  });
}

template <class From, class To>
void convert(void* results, const void* a, const void* /*b*/, const void* /*c*/, index_t count) {
#pragma omp simd
  for (index_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<To, bool>) {
      static_cast<element::u8*>(results)[i] = element::truth(static_cast<const From*>(a)[i]);
    } else {
      static_cast<To*>(results)[i] = element::convert<To>(static_cast<const From*>(a)[i]);
    }
  }
}

/// An integer keeps its low bits whatever its new sign, so one loop serves both.
template <class From, class To>
auto same_bits_as() {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    return std::make_unsigned_t<To>{};
  } else {
    return To{};
  }
}

}  // namespace

vector_loop loop_for(tensors::op operation, dtype type) {
  switch (operation) {
#define HEDDLE_ROW(name, ...) \
  case tensors::op::name:     \
    return loop_of<element::name##_step>(type);
    HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_ROW)
#undef HEDDLE_ROW
  }
  return nullptr;
}

vector_loop loop_for(dtype from, dtype to) {
  return with_type(from, [&]<class From>(From /*tag*/) -> vector_loop {
    if (to == dtype::boolean) return host::vectorised<&convert<From, bool>>::best();
    return with_type(to, []<class To>(To /*tag*/) -> vector_loop {
      return host::vectorised<&convert<From, decltype(same_bits_as<From, To>())>>::best();
    });
  });
}

}  // namespace heddle::detail::fusion
