// Floats are added in fixed point, where order doesn't matter. Each cell has a scale of its own, which a
// first pass takes from its largest term. So a small sum keeps its digits beside a large one.
#include "tensor/ops/cell_sums.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/elementwise.hpp"
#include "tensor/ops/picking.hpp"

namespace heddle::detail::fusion {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// The upper half of an infinity's bits.
constexpr index_t infinite_size = 0x7ff00000;
/// In a cell with an infinity, the lower half of the sum counts the positive ones, and the upper the
/// negative.
constexpr index_t one_negative = index_t{1} << 32;

node_ptr reinterpreted(const node_ptr& x, dtype type) {
  return make_step(action::reinterpret, type, {&x, 1});
}

/// An int32 that grows with a double's magnitude, and is zero only for zero. That of NaN is the greatest.
node_ptr size_of_term(const node_ptr& x) {
  const node_ptr upper =
      combine(op::bitwise_right_shift, reinterpreted(combine(op::abs, x), dtype::int64), 32);
  const node_ptr at_least = combine(op::where, combine(op::isnan, x), infinite_size + 1,
                                    as_type(combine(op::not_equal, x, 0), dtype::int32));
  return combine(op::maximum, as_type(upper, dtype::int32), at_least);
}

/// How one call's cells hold their sums.
struct fixed_point {
  /// `x` times the power of two that brings terms of this size below 2^bits, or times its inverse.
  node_ptr scaled(node_ptr x, const node_ptr& size, bool is_inverse) const {
    const node_ptr exponent = as_type(combine(op::bitwise_right_shift, size, 20), dtype::int64);
    node_ptr shift = is_inverse ? combine(op::subtract, exponent, 1022 + bits)
                                : combine(op::add, combine(op::negative, exponent), 1022 + bits);
    // The whole power may be out of a double's range.
    const node_ptr half = combine(op::bitwise_right_shift, shift, 1);
    for (const node_ptr& each : {half, combine(op::subtract, shift, half)}) {
      const node_ptr power = combine(op::bitwise_left_shift, combine(op::add, each, 1023), 52);
      x = combine(op::multiply, x, reinterpreted(power, dtype::float64));
    }
    return x;
  }

  std::vector<node_ptr> limbs_of(const node_ptr& x, const node_ptr& size) const {
    const node_ptr whole = scaled(x, size, false);
    const node_ptr upper = combine(op::round, whole);
    const node_ptr infinities =
        add_multiple(as_type(combine(op::equal, x, infinity), dtype::int64),
                     as_type(combine(op::equal, x, -infinity), dtype::int64), one_negative);
    std::vector made{
        combine(op::where, combine(op::less, size, infinite_size), as_type(upper, dtype::int64), infinities)};
    if (limbs == 2) {
      const node_ptr rest = combine(op::multiply, combine(op::subtract, whole, upper), std::ldexp(1.0, bits));
      made.push_back(as_type(combine(op::round, rest), dtype::int64));
    }
    return made;
  }

  node_ptr value_of(const std::vector<node_ptr>& sums, const node_ptr& size) const {
    node_ptr total = as_type(sums[0], dtype::float64);
    if (limbs == 2) {
      // What the conversion has rounded off goes in with the lower limb, so that the sum is rounded about
      // once.
      const node_ptr lost =
          as_type(combine(op::subtract, sums[0], as_type(total, dtype::int64)), dtype::float64);
      const node_ptr lower = combine(op::multiply, as_type(sums[1], dtype::float64), std::ldexp(1.0, -bits));
      total = combine(op::add, total, combine(op::add, lost, lower));
    }
    const auto counted = [&](const node_ptr& count, double value) {
      return combine(op::where, count, value, 0.0);
    };
    const node_ptr infinite =
        combine(op::add, counted(combine(op::bitwise_and, sums[0], one_negative - 1), infinity),
                counted(combine(op::bitwise_right_shift, sums[0], 32), -infinity));
    const node_ptr unusual = combine(op::where, combine(op::equal, size, infinite_size), infinite,
                                     std::numeric_limits<double>::quiet_NaN());
    const node_ptr usual = combine(op::where, size, scaled(total, size, true), -0.0);
    return combine(op::where, combine(op::less, size, infinite_size), usual, unusual);
  }

  int bits;
  int limbs;
};

std::vector<node_ptr> add_up(const node_ptr& offsets, const std::vector<node_ptr>& values, index_t cells) {
  std::vector<node_ptr> sums(values.size());
  for (node_ptr& each : sums) each = make_filled(offsets->owner, dtype::int64, cells, 0);
  scatter(sums, offsets, values, scattering::add);
  return sums;
}

}  // namespace

node_ptr sum_into_cells(const node_ptr& offsets, const node_ptr& values, index_t cells, index_t most_terms) {
  if (is_complex(values->type)) {
    return make_complex(sum_into_cells(offsets, part_of(values, 0), cells, most_terms),
                        sum_into_cells(offsets, part_of(values, 1), cells, most_terms));
  }
  if (!is_float(values->type)) return add_up(offsets, {values}, cells)[0];

  const node_ptr terms = as_type(values, dtype::float64);
  const node_ptr sizes = make_filled(offsets->owner, dtype::int32, cells, 0);
  if (cells == 0) return as_type(sizes, dtype::float64);
  scatter({&sizes, 1}, offsets, std::array{size_of_term(terms)}, scattering::maximum);
  const int bits = 62 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(most_terms)));
  const fixed_point form{bits, values->type != dtype::float64 && bits >= 36 ? 1 : 2};
  const node_ptr own_size = make_gather(sizes, combine(op::maximum, offsets, 0));
  return form.value_of(add_up(offsets, form.limbs_of(terms, own_size), cells), sizes);
}

}  // namespace heddle::detail::fusion
