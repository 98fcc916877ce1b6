// Writing element-wise steps as ordinary arithmetic. All of this needs the queue's lock.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "tensor/ops/elementwise.hpp"

namespace heddle::detail::fusion::formula {

/// A real or boolean node, or a number that takes the type of the nodes beside it.
struct value : term {
  using term::term;

  /// A number of this node's type.
  value constant(double plain) const { return make_constant(whole->owner, whole->type, plain); }
  /// The first for float32, and the second for float64.
  double either(double narrow, double wide) const { return whole->type == dtype::float32 ? narrow : wide; }
};

/// At least one operand is a node.
template <class... Value>
value step_of(op which, const Value&... operands) {
  const std::array<term, sizeof...(Value)> terms{operands...};
  const auto first = std::ranges::find_if(terms, [](const term& each) { return each.whole != nullptr; });
  return combine(first->whole->owner, which, terms);
}

#define HEDDLE_UNARY(name, which) \
  inline value name(const value& a) { return step_of(op::which, a); }
#define HEDDLE_BINARY(name, which) \
  inline value name(const value& a, const value& b) { return step_of(op::which, a, b); }
// clang-format off
HEDDLE_UNARY(operator-, negative) HEDDLE_UNARY(operator!, logical_not) HEDDLE_UNARY(abs, abs)
HEDDLE_UNARY(isnan, isnan) HEDDLE_UNARY(isinf, isinf) HEDDLE_UNARY(isfinite, isfinite)
HEDDLE_UNARY(sqrt, sqrt) HEDDLE_UNARY(exp, exp) HEDDLE_UNARY(expm1, expm1) HEDDLE_UNARY(log, log)
HEDDLE_UNARY(log1p, log1p) HEDDLE_UNARY(sin, sin) HEDDLE_UNARY(cos, cos) HEDDLE_UNARY(tan, tan)
HEDDLE_UNARY(sinh, sinh) HEDDLE_UNARY(cosh, cosh) HEDDLE_UNARY(asinh, asinh)
HEDDLE_BINARY(operator+, add) HEDDLE_BINARY(operator-, subtract) HEDDLE_BINARY(operator*, multiply)
HEDDLE_BINARY(operator/, divide) HEDDLE_BINARY(operator&, bitwise_and) HEDDLE_BINARY(operator|, bitwise_or)
HEDDLE_BINARY(operator<, less) HEDDLE_BINARY(operator>, greater) HEDDLE_BINARY(equal, equal)
HEDDLE_BINARY(maximum, maximum) HEDDLE_BINARY(minimum, minimum) HEDDLE_BINARY(copysign, copysign)
HEDDLE_BINARY(hypot, hypot) HEDDLE_BINARY(atan2, atan2)
// clang-format on
#undef HEDDLE_UNARY
#undef HEDDLE_BINARY

                                            inline value
    where(const value& condition, const value& a, const value& b) {
  return step_of(op::where, condition, a, b);
}

/// A complex number, as two nodes of one float type.
struct parts {
  value re;
  value im;
};

inline parts parts_of(const node_ptr& z) { return {part_of(z, 0), part_of(z, 1)}; }
inline node_ptr joined(const parts& z) { return make_complex(z.re.whole, z.im.whole); }

inline parts where(const value& condition, const parts& a, const parts& b) {
  return {where(condition, a.re, b.re), where(condition, a.im, b.im)};
}
inline value isnan(const parts& z) { return isnan(z.re) | isnan(z.im); }
inline value is_zero(const parts& z) { return equal(z.re, 0) & equal(z.im, 0); }
inline parts conj(const parts& z) { return {z.re, -z.im}; }
inline parts operator*(const parts& z, const value& factor) { return {z.re * factor, z.im * factor}; }
inline parts operator/(const parts& z, const value& divisor) { return {z.re / divisor, z.im / divisor}; }
inline parts operator*(const parts& a, const parts& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

}  // namespace heddle::detail::fusion::formula
