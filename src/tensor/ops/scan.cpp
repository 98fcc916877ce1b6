// Running sums and products along an axis, and differences.
#include <array>

#include "heddle/tensor/compute.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/ops/axes.hpp"
#include "tensor/ops/complex.hpp"
#include "tensor/rules.hpp"

namespace heddle::tensors {
namespace {

namespace fusion = detail::fusion;
using fusion::as;

/// The type that totals of `type` are made in. A narrow integer's wrap when they are converted back.
dtype carrier_of(dtype type) {
  return fusion::is_inexact(type) || type == dtype::uint64 ? fusion::working_type(type) : dtype::int64;
}

tensor running_totals(const tensor& terms, int axis, bool multiplies) {
  if (terms.size() == 0) return empty(terms.queue(), terms.shape(), terms.dtype());
  if (fusion::is_complex(terms.dtype()) && !multiplies)
    return fusion::from_parts(running_totals(real(terms), axis, false),
                              running_totals(imag(terms), axis, false));
  const dims& shape = terms.shape();
  const fusion::kernel_table& kernels = fusion::kernels_for(terms.device());
  const tensor values = fusion::packed(terms);
  const tensor totals = empty(terms.queue(), shape, terms.dtype());
  const layout given = fusion::elements_of(values);
  const detail::inspection watch{
      terms.queue(), multiplies ? "tensor cumulative_prod" : "tensor cumulative_sum", {}};
  fusion::add_output(watch, *fusion::node_of(totals));
  kernels.scan(terms.queue(), {.from = given.data,
                               .to = fusion::elements_of(totals).data,
                               .type = terms.dtype(),
                               .outer = fusion::count_of(shape, 0, axis),
                               .length = shape[axis],
                               .inner = fusion::count_of(shape, axis + 1, shape.size()),
                               .multiplies = multiplies});
  return totals;
}

tensor cumulative(const tensor& x, index_t axis, dtype type, bool include_initial, bool multiplies) {
  const int along = fusion::axis_of(axis, x.rank());
  type = fusion::type_or(type, fusion::sum_type(x.dtype()));
  tensor totals = as(running_totals(as(as(x, type), carrier_of(type)), along, multiplies), type);
  if (!include_initial) return totals;
  dims edge = x.shape();
  edge[along] = 1;
  return concat(std::array{full(x.queue(), edge, multiplies, type), totals}, along);
}

}  // namespace

tensor cumulative_sum(const tensor& x, index_t axis, dtype type, bool include_initial) {
  return cumulative(x, axis, type, include_initial, false);
}

tensor cumulative_prod(const tensor& x, index_t axis, dtype type, bool include_initial) {
  return cumulative(x, axis, type, include_initial, true);
}

tensor diff(const tensor& x, index_t axis, index_t n) {
  const int along = fusion::axis_of(axis, x.rank());
  if (n < 0) throw error{errc::invalid_argument, formatted("can't take differences {} times", n)};
  if (n == 0 || x.shape()[along] == 0) return astype(x, x.dtype());
  tensor rest = x;
  for (; n > 0 && rest.shape()[along] > 0; --n) {
    const tensor later = fusion::index_along(rest, along, slice{.start = 1});
    const tensor earlier = fusion::index_along(rest, along, slice{.stop = -1});
    rest = x.dtype() == dtype::boolean ? not_equal(later, earlier) : later - earlier;
  }
  return rest;
}

}  // namespace heddle::tensors
