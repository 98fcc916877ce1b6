// Arithmetic, reductions and algorithms. Names and results follow the Python array API standard.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/detail/tensor_ops.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/tensor/rearrange.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::tensors {

/// An element-wise operation. The numbers never change.
enum class op : std::uint8_t {
#define HEDDLE_DETAIL_ENUMERATOR(name, number, ...) name = (number),
  HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_DETAIL_ENUMERATOR)
#undef HEDDLE_DETAIL_ENUMERATOR
};

/// Empty for a number that is no operation.
HEDDLE_API std::string_view to_string(op which);

/// Applies an operation, with broadcasting and promotion, on the queue of its first tensor.
/// An integer that the tensors' type can't hold throws `errc::overflow`, but can be compared.
///
/// `pow` with a plain exponent takes a short cut: 1 is a copy, 2 and 3 are products, -1 is `reciprocal`, and
/// 0.5 is `sqrt`, which keeps the sign of a zero and is NaN for minus infinity, as in NumPy.
///
/// For complex numbers:
/// - `real` and `imag` are views, `abs` is real, `sign` is `z / abs(z)`, and `round` rounds each part.
/// - `isnan`, `isinf`, logic and conversion to bool are true if they are for either part.
/// - A quotient overflows only if its result does. So do the maths functions, whose signed zeros and
///   infinities are as in C. `exp2` also rounds its angle.
/// - `pow` multiplies for a plain whole exponent between -100 and 100, and is otherwise `exp(w * log(z))`.
/// - `floor`, `ceil`, `trunc`, `floor_divide`, `remainder`, `cbrt`, `erf`, `hypot`, `atan2`, `logaddexp`,
///   `copysign`, `signbit` and `nextafter` throw `errc::type_mismatch`. So do `softmax`, `searchsorted` and
///   the random numbers.
HEDDLE_API tensor apply(op which, std::span<const operand> operands);
/// The same, into `target`, as for `x += y`. The result's type must be of the target's kind, or a lower one.
HEDDLE_API void apply_into(op which, std::span<const operand> operands, const tensor& target);
/// A new tensor. Floats that an integer type can't hold become its nearest value, and NaN becomes zero.
/// Complex numbers become only other complex numbers, or bools.
HEDDLE_API tensor astype(const tensor& x, dtype type);

// A function for each operation, such as `sqrt(x)`, `maximum(x, 0)` and `where(mask, x, y)`.
#define HEDDLE_DETAIL_FUNCTION(name, number, arity, ...)                                       \
  template <std::convertible_to<operand>... X>                                                 \
    requires(sizeof...(X) == (arity) && (std::same_as<std::remove_cvref_t<X>, tensor> || ...)) \
  tensor name(X&&... x) {                                                                      \
    return tensors::apply(op::name, std::array{operand{std::forward<X>(x)}...});               \
  }
HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_DETAIL_FUNCTION)
#undef HEDDLE_DETAIL_FUNCTION

#define HEDDLE_DETAIL_OPERATOR(symbol, name)                          \
  inline tensor operator symbol(const operand& a, const operand& b) { \
    return tensors::apply(op::name, std::array{a, b});                \
  }
#define HEDDLE_DETAIL_OPERATORS(symbol, name)                                    \
  HEDDLE_DETAIL_OPERATOR(symbol, name)                                           \
  inline const tensor& operator symbol## = (const tensor& a, const operand& b) { \
    tensors::apply_into(op::name, std::array{operand{a}, b}, a);                 \
    return a;                                                                    \
  }
HEDDLE_DETAIL_OPERATORS(+, add)
HEDDLE_DETAIL_OPERATORS(-, subtract)
HEDDLE_DETAIL_OPERATORS(*, multiply)
HEDDLE_DETAIL_OPERATORS(/, divide)
HEDDLE_DETAIL_OPERATORS(&, bitwise_and)
HEDDLE_DETAIL_OPERATORS(|, bitwise_or)
HEDDLE_DETAIL_OPERATORS(^, bitwise_xor)
HEDDLE_DETAIL_OPERATOR(<, less)
HEDDLE_DETAIL_OPERATOR(<=, less_equal)
HEDDLE_DETAIL_OPERATOR(>, greater)
HEDDLE_DETAIL_OPERATOR(>=, greater_equal)
#undef HEDDLE_DETAIL_OPERATORS
#undef HEDDLE_DETAIL_OPERATOR
inline tensor operator-(const operand& x) { return tensors::apply(op::negative, std::array{x}); }
inline tensor operator~(const operand& x) { return tensors::apply(op::bitwise_invert, std::array{x}); }

/// A way of combining the elements along axes. The numbers never change.
enum class reduction : std::uint8_t { sum, prod, mean, var, std, min, max, argmin, argmax, any, all };

struct reduce_options {
  tensors::axes axes{};
  bool keepdims = false;
  tensors::dtype dtype = dtype::none;  ///< For `sum` and `prod`.
  double correction = 0;               ///< For `var` and `std`.
};

/// The order of combination depends on the shape and the axes alone, so every device gives the same bits.
/// Over several axes, `argmin` and `argmax` give the position in their index order.
/// `var` and `std` of complex numbers are real.
HEDDLE_API tensor reduce(reduction how, const tensor& x, const reduce_options& options = {});

#define HEDDLE_DETAIL_REDUCTION(name)                                       \
  inline tensor name(const tensor& x, const reduce_options& options = {}) { \
    return tensors::reduce(reduction::name, x, options);                    \
  }
HEDDLE_DETAIL_REDUCTION(sum)
HEDDLE_DETAIL_REDUCTION(prod)
HEDDLE_DETAIL_REDUCTION(mean)
HEDDLE_DETAIL_REDUCTION(var)
HEDDLE_DETAIL_REDUCTION(min)
HEDDLE_DETAIL_REDUCTION(max)
HEDDLE_DETAIL_REDUCTION(argmin)
HEDDLE_DETAIL_REDUCTION(argmax)
HEDDLE_DETAIL_REDUCTION(any)
HEDDLE_DETAIL_REDUCTION(all)
#undef HEDDLE_DETAIL_REDUCTION

inline tensor count_nonzero(const tensor& x, const reduce_options& options = {}) {
  return tensors::sum(tensors::astype(x, dtype::boolean), options);
}

HEDDLE_API tensor softmax(const tensor& x, index_t axis = -1);
/// Running totals, in the order of `inclusive_scan`, except that a sum of negative zeros stays negative.
/// The elements are first converted to `type`: by default int64 for bools and signed integers, uint64 for
/// unsigned ones, and otherwise their own. 16-bit floats are added in float32, and each result is rounded
/// once. `include_initial` puts a zero first, or for products a one, which makes the axis one longer.
HEDDLE_API tensor cumulative_sum(const tensor& x, index_t axis, dtype type = dtype::none,
                                 bool include_initial = false);
HEDDLE_API tensor cumulative_prod(const tensor& x, index_t axis, dtype type = dtype::none,
                                  bool include_initial = false);
/// Each element less the one before it, `n` times over. For bools, whether the two differ.
HEDDLE_API tensor diff(const tensor& x, index_t axis = -1, index_t n = 1);
/// Stable, with NaNs last either way, in their own order and with their own bits. Zeros keep their signs.
/// An axis other than the last, or a view with gaps, costs copies, and complex numbers take three sorts.
HEDDLE_API tensor sort(const tensor& x, index_t axis = -1, bool descending = false);
HEDDLE_API tensor argsort(const tensor& x, index_t axis = -1, bool descending = false);
template <std::same_as<bool> Flag, class Hint = detail::hint::give_the_axis_before_descending>
tensor sort(const tensor&, Flag) = delete;
template <std::same_as<bool> Flag, class Hint = detail::hint::give_the_axis_before_descending>
tensor argsort(const tensor&, Flag) = delete;
/// The product of matrices or vectors, broadcast over the leading axes.
/// A vector is a row on the left and a column on the right, and that axis is dropped from the result.
/// Integers wrap, bools give `any` of `and`, and a sum of no terms is zero. A complex product is four real
/// ones, or two if one operand is real. Shapes that don't fit throw `errc::shape_mismatch`.
///
/// A BLAS library takes transposed, padded and broadcast operands as they are. One is copied only if both
/// its rows and its columns have gaps, or a stride is negative. No library is used for an extent past
/// 2^31 - 1, in the child of a fork whose parent had threads, or for a long dot product or a long batch of
/// results up to 4 x 4, which are fused sums.
HEDDLE_API tensor matmul(const tensor& a, const tensor& b);
/// The sums of products over pairs of axes. The result has the other axes of `a`, and then those of `b`.
HEDDLE_API tensor tensordot(const tensor& a, const tensor& b, const dims& a_axes, const dims& b_axes);
/// The sums of `conj(a) * b` along an axis of each, broadcast over the others.
HEDDLE_API tensor vecdot(const tensor& a, const tensor& b, index_t axis = -1);

}  // namespace heddle::tensors
