// The elementary functions of complex numbers, as formulas over their parts. Their branch cuts, and their
// results for zeros, infinities and NaNs, are those of C's <complex.h>.
#pragma once

#include "tensor/ops/formula.hpp"

namespace heddle::detail::fusion::formula {

parts sign(const parts& z);
parts sqrt(const parts& z);
parts exp(const parts& z);
parts exp2(const parts& z);
parts expm1(const parts& z);
parts log(const parts& z);
parts log1p(const parts& z);
parts sinh(const parts& z);
parts cosh(const parts& z);
parts tanh(const parts& z);
parts asin(const parts& z);
parts acos(const parts& z);
parts acosh(const parts& z);
parts atanh(const parts& z);

/// With its argument and its result swapped, a hyperbolic function is the circular one, and the reverse.
inline parts swapped(const parts& z) { return {z.im, z.re}; }

}  // namespace heddle::detail::fusion::formula
