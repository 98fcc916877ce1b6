#include "tensor/ops/complex.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "tensor/ops/complex_math.hpp"

namespace heddle::detail::fusion {
namespace {

using namespace formula;  // NOLINT(google-build-using-namespace)

dtype type_of(const term& given) { return given.whole ? given.whole->type : given.value.dtype(); }

parts split(const queue& q, const term& given, dtype type) {
  const dtype part = part_type(type);
  if (given.whole == nullptr)
    return {make_constant(q, part, given.value.real()), make_constant(q, part, given.value.imag())};
  if (!is_complex(given.whole->type)) return {as_type(given.whole, part), make_constant(q, part, 0)};
  return {as_type(part_of(given.whole, 0), part), as_type(part_of(given.whole, 1), part)};
}

/// Smith's method, which squares nothing.
parts quotient(const parts& dividend, const parts& divisor) {
  const value is_wide = !(abs(divisor.re) < abs(divisor.im));
  const value larger = where(is_wide, divisor.re, divisor.im);
  const value ratio = where(equal(larger, 0), 0, where(is_wide, divisor.im, divisor.re) / larger);
  // Each sum below may be twice its larger term.
  const value greatest = maximum(abs(larger), maximum(abs(dividend.re), abs(dividend.im)));
  const value factor = where(greatest > larger.either(0x1p126, 0x1p1022), 0.5, larger.constant(1));
  const parts a = dividend * factor;
  const parts b = divisor * factor;
  const parts above = where(is_wide, parts{a.re + a.im * ratio, a.im - a.re * ratio},
                            parts{a.re * ratio + a.im, a.im * ratio - a.re});
  // As in NumPy, the signs of a zero divisor count for nothing.
  return above / where(equal(larger, 0), 0, where(is_wide, b.re + b.im * ratio, b.im + b.re * ratio));
}

parts reciprocal(const parts& z) { return quotient({z.re.constant(1), z.re.constant(0)}, z); }

parts whole_power(const parts& z, int exponent) {
  if (exponent < 0) return reciprocal(whole_power(z, -exponent));
  if (exponent == 1) return z;
  const parts root = whole_power(z, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * z;
}

parts power(const parts& z, const parts& exponent, const term& given) {
  if (given.whole == nullptr && given.value.imag() == 0) {
    const auto plain = given.value.real().as<double>();
    if (plain == 0.5) return sqrt(z);
    if (plain != 0 && std::abs(plain) < 100 && plain == std::trunc(plain))
      return whole_power(z, static_cast<int>(plain));
  }
  const value of_zero = where(exponent.re > 0, 0, z.re.constant(std::numeric_limits<double>::quiet_NaN()));
  return where(is_zero(exponent), parts{1, 0},
               where(is_zero(z), parts{of_zero, of_zero}, exp(exponent * log(z))));
}

/// NumPy's order: by the real parts, and then by the imaginary ones. `which` is `less` or `less_equal`.
value precedes(op which, const parts& a, const parts& b) {
  return ((a.re < b.re) & !(isnan(a.im) | isnan(b.im))) | (equal(a.re, b.re) & step_of(which, a.im, b.im));
}

parts lesser_of(const parts& a, const parts& b) {
  return where(isnan(a) | precedes(op::less_equal, a, b), a, b);
}
parts greater_of(const parts& a, const parts& b) {
  return where(isnan(a) | precedes(op::less_equal, b, a), a, b);
}

/// Empty unless the operation's result is real.
value real_result(op which, const parts& a, const parts& b) {
  switch (which) {
    case op::abs:
      return hypot(a.re, a.im);
    case op::isnan:
      return isnan(a);
    case op::isinf:
      return isinf(a.re) | isinf(a.im);
    case op::isfinite:
      return isfinite(a.re) & isfinite(a.im);
    case op::equal:
      return equal(a.re, b.re) & equal(a.im, b.im);
    case op::not_equal:
      return !real_result(op::equal, a, b);
    case op::less:
    case op::less_equal:
      return precedes(which, a, b);
    case op::greater:
      return precedes(op::less, b, a);
    case op::greater_equal:
      return precedes(op::less_equal, b, a);
    case op::logical_not:
      return is_zero(a);
    case op::logical_and:
    case op::logical_or:
    case op::logical_xor:
      return step_of(which, !is_zero(a), !is_zero(b));
    default:
      return {};
  }
}

parts complex_result(op which, std::span<const term> terms, const std::array<parts, 3>& given, dtype type) {
  const auto& [a, b, c] = given;
  // clang-format off
  switch (which) {
    case op::positive: return a;
    case op::conj: return conj(a);
    case op::negative:
    case op::round: return {step_of(which, a.re), step_of(which, a.im)};
    case op::add:
    case op::subtract: return {step_of(which, a.re, b.re), step_of(which, a.im, b.im)};
    case op::multiply: return a * b;
    case op::square: return a * a;
    case op::divide: return is_complex(type_of(terms[1])) ? quotient(a, b) : a / b.re;
    case op::reciprocal: return reciprocal(a);
    case op::pow: return power(a, b, terms[1]);
    case op::minimum: return lesser_of(a, b);
    case op::maximum: return greater_of(a, b);
    case op::clip: return lesser_of(greater_of(a, b), c);
    case op::sign: return sign(a);
    case op::sqrt: return sqrt(a);
    case op::exp: return exp(a);
    case op::exp2: return exp2(a);
    case op::expm1: return expm1(a);
    case op::log: return log(a);
    case op::log2: return log(a) * std::numbers::log2e;
    case op::log10: return log(a) * std::numbers::log10e;
    case op::log1p: return log1p(a);
    case op::sinh: return sinh(a);
    case op::cosh: return cosh(a);
    case op::tanh: return tanh(a);
    case op::sin: return swapped(sinh(swapped(a)));
    case op::cos: return conj(cosh(swapped(a)));
    case op::tan: return swapped(tanh(swapped(a)));
    case op::asin: return asin(a);
    case op::acos: return acos(a);
    case op::atan: return swapped(atanh(swapped(a)));
    case op::asinh: return swapped(asin(swapped(a)));
    case op::acosh: return acosh(a);
    case op::atanh: return atanh(a);
    default: refuse(which, type, "Apply it to the real and the imaginary parts, or to abs.");
  }
  // clang-format on
}

}  // namespace

node_ptr combine_complex(const queue& q, op which, std::span<const term> terms, dtype type) {
  if (which == op::real || which == op::imag) {
    return part_of(terms[0].whole ? terms[0].whole : make_constant(q, type, terms[0].value),
                   which == op::real ? 0 : 1);
  }
  if (which == op::where) {
    const value condition =
        terms[0].whole ? terms[0].whole : make_constant(q, dtype::boolean, terms[0].value);
    return joined(where(condition, split(q, terms[1], type), split(q, terms[2], type)));
  }
  std::array<parts, 3> given;
  for (std::size_t k = 0; k < terms.size(); ++k) given[k] = split(q, terms[k], type);
  const value real = real_result(which, given[0], given[1]);
  return real.whole ? real.whole : joined(complex_result(which, terms, given, type));
}

tensor from_parts(const tensor& re, const tensor& im) {
  const auto held = lock(re.queue());
  return publish(make_complex(node_of(re), node_of(im)));
}

}  // namespace heddle::detail::fusion
