// The rows of the table of operations.
#pragma once

#include "heddle/tensor/compute.hpp"
#include "tensor/element.hpp"

namespace heddle::detail::fusion {

struct description {
  std::string_view name;
  std::size_t arity;
  element::rule kind;
};

/// The name is empty for a number that is no operation.
constexpr description describe(tensors::op which) {
  switch (which) {
#define HEDDLE_ROW(name, number, arity, its_rule, ...) \
  case tensors::op::name:                              \
    return {#name, arity, element::rule::its_rule};
    HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_ROW)
#undef HEDDLE_ROW
  }
  return {};
}

/// Whether it calls a function of `heddle::math`.
constexpr bool is_costly(tensors::op which) {
  return describe(which).kind == element::rule::costly || which == tensors::op::pow;
}

}  // namespace heddle::detail::fusion
