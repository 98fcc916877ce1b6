// Running sums along an axis.
#include <array>
#include <functional>
#include <numeric>

#include "heddle/tensor/compute.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/rules.hpp"

namespace heddle::tensors {
namespace {

namespace fusion = detail::fusion;
using fusion::as;

/// The type that sums of `type` are made in. A narrow integer's sums wrap when they are converted back.
dtype carrier_of(dtype type) {
  if (type == dtype::float16) return dtype::float32;
  return fusion::is_float(type) || type == dtype::uint64 ? type : dtype::int64;
}

tensor running_sums(const tensor& terms, int axis) {
  if (terms.size() == 0) return empty(terms.queue(), terms.shape(), terms.dtype());
  const dims& shape = terms.shape();
  const fusion::kernel_table& kernels = fusion::kernels_for(terms.device());
  const tensor values = fusion::packed(terms);
  const tensor sums = empty(terms.queue(), shape, terms.dtype());
  const index_t outer = std::accumulate(shape.begin(), shape.begin() + axis, index_t{1}, std::multiplies{});
  const layout given = fusion::elements_of(values);
  const detail::inspection watch{terms.queue(), "tensor cumulative_sum", {}};
  fusion::add_output(watch, *fusion::node_of(sums));
  kernels.scan(terms.queue(), {.from = given.data,
                               .to = fusion::elements_of(sums).data,
                               .type = terms.dtype(),
                               .outer = outer,
                               .length = shape[axis],
                               .inner = terms.size() / (outer * shape[axis])});
  return sums;
}

}  // namespace

tensor cumulative_sum(const tensor& x, index_t axis, dtype type, bool include_initial) {
  const int along = fusion::axis_of(axis, x.rank());
  if (type == dtype::none) type = fusion::sum_type(x.dtype());
  tensor sums = as(running_sums(as(as(x, type), carrier_of(type)), along), type);
  if (!include_initial) return sums;
  dims edge = x.shape();
  edge[along] = 1;
  return concat(std::array{full(x.queue(), edge, false, type), sums}, along);
}

}  // namespace heddle::tensors
