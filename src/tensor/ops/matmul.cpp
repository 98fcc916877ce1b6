// The product of matrices: its shapes and types, and the choice among BLAS, tiles and a fused sum.

#include <algorithm>
#include <climits>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "heddle/tensor/compute.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/kernels/blas.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/ops/complex.hpp"
#include "tensor/rules.hpp"

namespace heddle::tensors {
namespace {

namespace fusion = detail::fusion;
using fusion::as;
using fusion::product_request;

index_t rows_of(const tensor& x) { return x.shape()[x.rank() - 2]; }
index_t columns_of(const tensor& x) { return x.shape()[x.rank() - 1]; }
dims batch_of(const tensor& x) { return dims{std::span{x.shape().begin(), x.shape().end() - 2}}; }

/// The stride along an axis counted from the end, which is zero where the tensor is broadcast.
index_t stride_of(const layout& elements, int from_end) {
  const int axis = elements.shape.size() - from_end;
  return axis < 0 || elements.shape[axis] == 1 ? 0 : elements.strides[axis];
}

fusion::matrices first_matrix(const layout& elements) {
  return {elements.data, 0, stride_of(elements, 2), stride_of(elements, 1)};
}

/// `x`, or a copy if BLAS can't take its strides.
tensor fit_for_blas(const tensor& x) {
  const layout elements = fusion::elements_of(x);
  bool fits = fusion::as_blas(first_matrix(elements), rows_of(x), columns_of(x)).has_value();
  for (int from_end = 3; from_end <= x.rank(); ++from_end) fits = fits && stride_of(elements, from_end) >= 0;
  return fits ? x : fusion::packed(x);
}

/// An axis of the batch, and the strides of the three matrices along it.
struct batch_axis {
  index_t count;
  index_t a;
  index_t b;
  index_t c;
};

/// The innermost first, with neighbours merged where all their strides allow it.
std::vector<batch_axis> batch_axes(const layout& a, const layout& b, const layout& c) {
  std::vector<batch_axis> found;
  for (int from_end = 3; from_end <= c.shape.size(); ++from_end) {
    const batch_axis next{c.shape[c.shape.size() - from_end], stride_of(a, from_end), stride_of(b, from_end),
                          stride_of(c, from_end)};
    if (next.count == 1) continue;
    if (!found.empty() && next.a == found.back().a * found.back().count &&
        next.b == found.back().b * found.back().count) {
      found.back().count *= next.count;
    } else {
      found.push_back(next);
    }
  }
  return found;
}

/// Matrices that lie one under another, and share their b, are one tall matrix.
bool stack_rows(product_request& p, const batch_axis& axis) {
  fusion::matrices tall = p.a;
  if (p.m == 1) tall.row_stride = axis.a;
  const index_t rows = p.m * axis.count;
  if (axis.b != 0 || axis.a != p.m * tall.row_stride || rows > INT_MAX || !fusion::as_blas(tall, rows, p.k))
    return false;
  p.a = tall;
  p.m = rows;
  return true;
}

void multiply_along(std::span<const batch_axis> outer, const queue& q, const product_request& p,
                    fusion::product_function multiply) {
  if (outer.empty()) return multiply(q, p);
  const auto advance = [&](fusion::matrices& each, index_t elements) {
    each.data = static_cast<char*>(each.data) + elements * static_cast<index_t>(size_of(p.type));
  };
  for (index_t i = 0; i < outer[0].count; ++i) {
    product_request part = p;
    advance(part.a, i * outer[0].a);
    advance(part.b, i * outer[0].b);
    advance(part.c, i * outer[0].c);
    multiply_along(outer.subspan(1), q, part, multiply);
  }
}

tensor multiply_with(fusion::product_function multiply, const tensor& a, const tensor& b, const dims& shape) {
  const tensor c = empty(a.queue(), shape, a.dtype());
  const layout left = fusion::elements_of(a);
  const layout right = fusion::elements_of(b);
  const layout result = fusion::elements_of(c);
  product_request p{.a = first_matrix(left),
                    .b = first_matrix(right),
                    .c = first_matrix(result),
                    .type = a.dtype(),
                    .count = 1,
                    .m = rows_of(a),
                    .n = columns_of(b),
                    .k = columns_of(a)};
  std::vector<batch_axis> outer = batch_axes(left, right, result);
  if (!outer.empty() && stack_rows(p, outer.front())) outer.erase(outer.begin());
  if (!outer.empty()) {
    // One call takes one axis, so it gets the longest.
    const auto longest = std::ranges::max_element(outer, {}, &batch_axis::count);
    p.count = longest->count;
    p.a.batch_stride = longest->a;
    p.b.batch_stride = longest->b;
    p.c.batch_stride = longest->c;
    outer.erase(longest);
  }
  const detail::inspection watch{a.queue(), "tensor matmul", {}};
  fusion::add_output(watch, *fusion::node_of(c));
  multiply_along(outer, a.queue(), p, multiply);
  return c;
}

/// The type that Heddle's own kernels sum in. A narrow integer's sums wrap when they are converted back, and
/// a count of bools must not wrap at all.
dtype carrier_of(dtype type, index_t terms) {
  if (fusion::is_float(type)) return fusion::working_type(type);
  if (type == dtype::boolean && terms > INT_MAX) return dtype::int64;
  return size_of(type) < 4 ? dtype::int32 : type;
}

/// For operands of at least two axes, and a result of this shape.
tensor product(const tensor& a, const tensor& b, const dims& shape);

/// From the products of the parts, of which a real operand has one.
tensor complex_product(const tensor& a, const tensor& b, const dims& shape, dtype part) {
  const auto dense = [&](const tensor& x) { return fusion::packed(as(x, part)); };
  const auto times = [&](const tensor& left, const tensor& right) { return product(left, right, shape); };
  if (!fusion::is_complex(a.dtype()))
    return fusion::from_parts(times(as(a, part), dense(real(b))), times(as(a, part), dense(imag(b))));
  const tensor a_re = dense(real(a));
  const tensor a_im = dense(imag(a));
  if (!fusion::is_complex(b.dtype()))
    return fusion::from_parts(times(a_re, as(b, part)), times(a_im, as(b, part)));
  const tensor b_re = dense(real(b));
  const tensor b_im = dense(imag(b));
  return fusion::from_parts(times(a_re, b_re) - times(a_im, b_im), times(a_re, b_im) + times(a_im, b_re));
}

tensor product(const tensor& a, const tensor& b, const dims& shape) {
  const dtype type = result_type(a.dtype(), b.dtype());
  if (fusion::is_complex(type)) return complex_product(a, b, shape, fusion::part_type(type));
  const index_t m = rows_of(a);
  const index_t n = columns_of(b);
  const index_t k = columns_of(a);
  if (k == 0 || std::ranges::count(shape, 0) > 0) return full(a.queue(), shape, false, type);
  const double count = std::accumulate(shape.begin(), shape.end() - 2, 1.0, std::multiplies<double>{});

  // Tiles, a library's too, would be mostly padding, and too few to share out a long sum.
  const bool is_tiny = m <= 4 && n <= 4;
  const bool beats_blas = is_tiny && count * static_cast<double>(k) >= 1 << 16;

  const fusion::kernel_table& kernels = fusion::kernels_for(a.device());
  const bool may_use_blas = !beats_blas && kernels.find_blas != nullptr &&
                            os::environment("HEDDLE_BLAS") != "off" && std::max({m, n, k}) <= INT_MAX &&
                            count <= INT_MAX;
  if (const auto blas = may_use_blas ? kernels.find_blas(a.device(), type) : nullptr)
    return multiply_with(blas, fit_for_blas(as(a, type)), fit_for_blas(as(b, type)), shape);

  const dtype carrier = carrier_of(type, k);
  if (carrier != type && fusion::is_float(type))
    return astype(product(as(a, carrier), as(b, carrier), shape), type);
  if ((m == 1 || n == 1 || is_tiny) && shape.size() < max_rank) {
    const tensor terms = as(expand_dims(a, -1), carrier) * as(expand_dims(b, -3), carrier);
    return as(sum(terms, {.axes = {-2}, .dtype = carrier}), type);
  }
  return as(multiply_with(kernels.multiply, as(a, carrier), as(b, carrier), shape), type);
}

}  // namespace

tensor matmul(const tensor& a, const tensor& b) {
  const auto mismatch = [&](std::string_view why, std::string_view remedy = {}) {
    return error{errc::shape_mismatch,
                 formatted("matmul can't multiply shapes {} and {}: {}", fusion::text_of(a.shape()),
                           fusion::text_of(b.shape()), why),
                 remedy};
  };
  if (a.rank() == 0 || b.rank() == 0) throw mismatch("each needs an axis", "Use * to scale by one number.");
  const tensor left = a.rank() == 1 ? expand_dims(a, 0) : a;
  const tensor right = fusion::on_queue(a.queue(), b.rank() == 1 ? expand_dims(b, 1) : b);
  if (columns_of(left) != rows_of(right))
    throw mismatch(formatted("rows of {} elements meet columns of {}", columns_of(left), rows_of(right)));

  dims shape;
  try {
    shape = fusion::broadcast(batch_of(left), batch_of(right));
  } catch (const error&) {
    throw mismatch("their leading axes don't broadcast");
  }
  dims without_added_axes = shape;
  shape.push_back(rows_of(left));
  shape.push_back(columns_of(right));
  if (a.rank() > 1) without_added_axes.push_back(rows_of(left));
  if (b.rank() > 1) without_added_axes.push_back(columns_of(right));
  const tensor result = product(left, right, shape);
  return shape == without_added_axes ? result : reshape(result, without_added_axes);
}

}  // namespace heddle::tensors
