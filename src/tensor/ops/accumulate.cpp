// Adding into the elements that tensors of indices pick.
#include "heddle/tensor/accumulate.hpp"

#include <algorithm>
#include <bit>

#include "core/base/internals.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/cell_sums.hpp"
#include "tensor/ops/elementwise.hpp"
#include "tensor/ops/picking.hpp"
#include "tensor/ops/selection.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// `x + sums` in the type of `x`, rounded once.
node_ptr plus_sums(const node_ptr& x, const node_ptr& sums) {
  return as_type(combine(op::add, as_type(x, sums->type), sums), x->type);
}

void require_vector(const tensor& x, std::string_view role) {
  if (x.rank() == 1) return;
  throw error{errc::shape_mismatch,
              formatted("{} must be a vector, not of shape {}", role, text_of(x.shape()))};
}

/// The weights on the queue of `x`, or a default tensor.
tensor weights_for(const tensor& x, const tensor& weights) {
  if (!weights.valid()) return weights;
  if (weights.shape() == x.shape()) return on_queue(x.queue(), weights);
  throw error{errc::shape_mismatch, formatted("weights of shape {} don't match values of shape {}",
                                              text_of(weights.shape()), text_of(x.shape()))};
}

/// Counts, if there are no weights.
node_ptr totals_in(const node_ptr& bins, const tensor& weights, index_t count) {
  const node_ptr terms = weights.valid() ? node_of(weights) : make_constant(bins->owner, dtype::int64, 1);
  const node_ptr sums = sum_into_cells(bins, terms, count, bins->size);
  return is_integer(sums->type) ? sums : combine(op::add, sums, 0.0);
}

/// The last of the bins whose lower edge isn't above `x`, or the first.
node_ptr bin_by_search(const node_ptr& x, const node_ptr& edges, index_t bins) {
  node_ptr found = make_constant(x->owner, dtype::int64, 0, x->shape);
  for (index_t left = bins; left > 1; left -= left / 2) {
    const node_ptr middle = combine(op::add, found, left / 2);
    found = combine(op::where, combine(op::less_equal, make_gather(edges, middle), x), middle, found);
  }
  return found;
}

node_ptr bin_by_arithmetic(const node_ptr& x, const node_ptr& edges, index_t bins) {
  const auto edge = [&](index_t k) { return as_type(make_view(*edges, k, {}, {}), dtype::float64); };
  const node_ptr width = combine(op::subtract, edge(bins), edge(0));
  const node_ptr share =
      combine(op::divide, combine(op::subtract, as_type(x, dtype::float64), edge(0)), width);
  const node_ptr guess =
      combine(op::clip, as_type(combine(op::multiply, share, bins), dtype::int64), 0, bins - 1);
  // Rounding may have put it on the wrong side of an edge.
  const auto counted = [](const node_ptr& flags) { return as_type(flags, dtype::int64); };
  const node_ptr down = counted(combine(op::less, x, make_gather(edges, guess)));
  const node_ptr up = counted(combine(op::greater_equal, x, make_gather(edges, combine(op::add, guess, 1))));
  return combine(op::minimum, combine(op::add, guess, combine(op::subtract, up, down)), bins - 1);
}

}  // namespace

void add_at(const tensor& x, std::span<const subscript> at, const operand& value) {
  const local_operand local{x.queue(), value};
  const node_ptr target = node_of(x);
  x.evaluate();
  const selection chosen{x, at};
  if (chosen.is_view()) {
    const tensor part = handles::wrap(chosen.view());
    return apply_into(op::add, std::array{operand{part}, local.get()}, part);
  }
  // Adding to no elements tells whether the types suit, and runs no kernel.
  const tensor nothing = empty(x.queue(), {0}, x.dtype());
  const tensor* whole = handles::tensor_in(value);
  const tensor none_given = whole != nullptr ? empty(x.queue(), {0}, whole->dtype()) : tensor{};
  nothing += whole != nullptr ? operand{none_given} : value;

  node_ptr terms = fitted(x, chosen.shape(), local.get());
  if (!is_float(part_type(terms->type)) || is_complex(x.dtype()))
    terms = as_type(terms, result_type(terms->type, x.dtype()));
  if (!is_float(part_type(x.dtype()))) terms = as_type(terms, x.dtype());
  prepare_to_write(*target);
  const index_t count = count_of(chosen.shape());
  if (count == 0) return;
  const node_ptr offsets = chosen.offsets_to_write();
  if (is_integer(x.dtype()) && size_of(x.dtype()) >= 4)
    return scatter_into(target, offsets, terms, scattering::add);

  const reach all = reach_of(target->shape, target->strides);
  const index_t cells = all.greatest - all.least + 1;
  const index_t most_terms = count_of(chosen.picked_shape());
  if (cells / 8 <= count) {
    const node_ptr sums = sum_into_cells(offsets, terms, cells, most_terms);
    return write(target, plus_sums(target, make_view(sums, -all.least, target->shape, target->strides)));
  }
  // Few of the elements are picked, so the last pick of each stands for its cell.
  const node_ptr last = last_equal(combine(op::maximum, offsets, 0), cells);
  evaluate(*last);
  const node_ptr sums = reshaped(sum_into_cells(last, terms, count, most_terms), chosen.shape());
  const node_ptr is_last = combine(op::equal, last, places_in(x.queue(), chosen.shape()));
  scatter_into(target, combine(op::where, is_last, offsets, nowhere),
               plus_sums(make_gather(target, chosen.offsets()), sums), scattering::distinct);
}

tensor bincount(const tensor& x, const tensor& weights, index_t min_length) {
  require_vector(x, "what bincount counts");
  if (!is_integer(x.dtype()) && x.dtype() != dtype::boolean)
    throw error{errc::type_mismatch, formatted("bincount counts integers, not {}", to_string(x.dtype()))};
  if (min_length < 0) throw error{errc::invalid_argument, formatted("a length can't be {}", min_length)};
  tensor local = weights_for(x, weights);
  if (local.valid() && is_complex(local.dtype()))
    throw error{errc::type_mismatch, "bincount's weights must be real"};

  detail::require_not_capturing(x.queue(), "find the length of bincount's result", {});
  index_t length = min_length;
  if (x.size() > 0) {
    // As a uint64, a negative number is greater than any other, so one reduction finds both.
    const auto greatest = item(max(astype(x, dtype::uint64))).as<std::uint64_t>();
    if (greatest >= std::uint64_t{1} << 62U) {
      const number least = item(min(x));
      throw error{
          errc::invalid_argument,
          formatted("bincount can't count {}", text_of(least.as<double>() < 0 ? least : number{greatest}))};
    }
    length = std::max(length, static_cast<index_t>(greatest) + 1);
  }
  const auto held = lock(x.queue());
  return publish(totals_in(as_type(node_of(x), dtype::int64),
                           local.valid() ? as(local, dtype::float64) : local, length));
}

tensor histogram(const tensor& x, const tensor& edges, const tensor& weights, bool evenly_spaced) {
  require_vector(edges, "a histogram's edges");
  const index_t bins = edges.size() - 1;
  if (bins < 1) throw error{errc::invalid_argument, "a histogram needs at least two edges"};
  if (is_complex(x.dtype()) || is_complex(edges.dtype()))
    throw error{errc::type_mismatch, "a histogram's values and edges must be real"};
  const tensor local = weights_for(x, weights);
  const tensor ends = packed(on_queue(x.queue(), edges));
  const auto held = lock(x.queue());
  if (!evenly_spaced && detail::state_of(x.queue()).recording() == nullptr &&
      !item(all(index(ends, {slice{.stop = -1}}) <= index(ends, {slice{.start = 1}}))).as<bool>())
    throw error{errc::invalid_argument, "a histogram's edges must never fall, or be NaN"};

  const node_ptr& values = node_of(x);
  const node& stored = *node_of(ends);
  const node_ptr bin = (evenly_spaced ? bin_by_arithmetic : bin_by_search)(values, node_of(ends), bins);
  const node_ptr is_inside =
      combine(op::logical_and, combine(op::greater_equal, values, make_view(stored, 0, {}, {})),
              combine(op::less_equal, values, make_view(stored, bins, {}, {})));
  const node_ptr totals = totals_in(combine(op::where, is_inside, bin, nowhere), local, bins);
  return publish(local.valid() && !is_integer(totals->type) ? as_type(totals, local.dtype()) : totals);
}

}  // namespace heddle::tensors
