// Searches and sets, which are built on the sorts.

#include "support/formatted.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// Whether each element of a sorted vector is the first of its value.
tensor starts_of_runs(const tensor& sorted) {
  const tensor starts = full(sorted.queue(), sorted.shape(), true);
  const slice later{.start = 1};
  assign(starts, {later}, not_equal(index(sorted, {later}), index(sorted, {slice{.stop = -1}})));
  return starts;
}

}  // namespace

tensor searchsorted(const tensor& sorted, const tensor& values, side ties) {
  if (sorted.rank() != 1) {
    throw error{errc::shape_mismatch,
                formatted("searchsorted looks in a vector, not in the shape {}", text_of(sorted.shape()))};
  }
  const dtype type = result_type(sorted.dtype(), values.dtype());
  if (is_complex(type))
    throw error{errc::type_mismatch, formatted("searchsorted can't take {}", to_string(type))};
  const queue& q = sorted.queue();
  const tensor wanted = packed(as(on_queue(q, values), type));
  if (sorted.size() == 0 || wanted.size() == 0) return full(q, wanted.shape(), 0);
  const tensor among = packed(as(sorted, type));
  const tensor places = empty(q, wanted.shape(), dtype::int64);
  const search_request request{.sorted = elements_of(among).data,
                               .values = elements_of(wanted).data,
                               .to = static_cast<index_t*>(elements_of(places).data),
                               .type = type,
                               .length = among.size(),
                               .count = wanted.size(),
                               .after_ties = ties == side::right};
  const detail::inspection watch{q, "tensor searchsorted", {}};
  add_output(watch, *node_of(places));
  kernels_for(q.device()).search(q, request);
  return places;
}

tensor isin(const tensor& x, const tensor& among) {
  const tensor candidates = reshape(on_queue(x.queue(), among), {-1});
  if (x.size() == 0 || candidates.size() == 0) return full(x.queue(), x.shape(), false);
  const dtype type = result_type(x.dtype(), among.dtype());
  if (is_complex(type)) {
    // Each distinct number gets an integer in its place.
    const tensor labels =
        unique(concat({reshape(x, {-1}), candidates}), {.inverse_indices = true}).inverse_indices;
    return isin(reshape(index(labels, {slice{.stop = x.size()}}), x.shape()),
                index(labels, {slice{.start = x.size()}}));
  }
  if (is_float(type) && is_integer(x.dtype()) && is_integer(among.dtype())) {
    // No type holds both, but the values that they share are int64's that aren't negative.
    const tensor bits = as(x, dtype::int64);
    return isin(bits, as(candidates, dtype::int64)) & (bits >= 0);
  }
  const tensor sorted = sort(as(candidates, type));
  return equal(x, take(sorted, minimum(searchsorted(sorted, x), sorted.size() - 1), 0));
}

unique_elements unique(const tensor& x, const unique_options& wanted) {
  const tensor flat = reshape(x, {-1});
  const tensor order = wanted.indices || wanted.inverse_indices ? argsort(flat) : tensor{};
  const tensor sorted = order.valid() ? take(flat, order, 0) : sort(flat);
  const tensor starts = starts_of_runs(sorted);
  const tensor firsts = index(nonzero(starts), {0});
  unique_elements found{.values = take(sorted, firsts, 0)};
  if (wanted.indices) found.indices = take(order, firsts, 0);
  if (wanted.inverse_indices) {
    const tensor labels = empty(x.queue(), flat.shape(), dtype::int64);
    assign(labels, {order}, cumulative_sum(starts, 0) - 1);
    found.inverse_indices = reshape(labels, x.shape());
  }
  if (wanted.counts) found.counts = diff(concat({firsts, full(x.queue(), {1}, x.size())}));
  return found;
}

}  // namespace heddle::tensors
