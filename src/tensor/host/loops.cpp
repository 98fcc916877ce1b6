#include "tensor/host/loops.hpp"

#include <array>
#include <type_traits>

#include "heddle/kernel/indexing.hpp"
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

template <class Step, class T>
void combine_rows(void* lanes, const void* values, index_t rows, index_t width, index_t count) {
  auto* own = static_cast<T*>(lanes);
  const auto* from = static_cast<const T*>(values);
  if (count == 1) {
    // Each lane is a chain, so the rows take turns.
    for (index_t k = 0; k < width; ++k) {
      for (index_t row = 0; row < rows; ++row) own[row] = Step::on(own[row], from[row * width + k], T{});
    }
    return;
  }
  for (index_t row = 0; row < rows; ++row, own += count) {
    for (index_t k = 0; k < width; k += count)
      compute<Step, T>(own, own, from + row * width + k, nullptr, lesser(count, width - k));
    if (values != nullptr) continue;
    for (index_t half = count / 2; half >= 8; half /= 2)
      compute<Step, T>(own, own, own + half, nullptr, half);
    const auto two = [&](int k) { return Step::on(own[k], own[k + 4], T{}); };
    const auto four = [&](int k) { return Step::on(two(k), two(k + 2), T{}); };
    static_cast<T*>(lanes)[row] = Step::on(four(0), four(1), T{});
  }
}

template <class Step>
row_loop row_loop_of(dtype type) {
  return with_type(type, []<class T>(T /*tag*/) -> row_loop {
    if constexpr (!element::computes_in<Step::kind, T>) {
      return nullptr;
    } else {
      return host::vectorised<&combine_rows<Step, T>>::best();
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

row_loop row_loop_for(tensors::op operation, dtype type) {
  if (operation == tensors::op::add) return row_loop_of<element::add_step>(type);
  if (operation == tensors::op::multiply) return row_loop_of<element::multiply_step>(type);
  return operation == tensors::op::minimum ? row_loop_of<element::minimum_step>(type)
                                           : row_loop_of<element::maximum_step>(type);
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
