#include "tensor/ops/picking.hpp"

#include <climits>
#include <cstring>

#include "core/base/internals.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/detail/inspection.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/ops/elementwise.hpp"

namespace heddle::detail::fusion {
namespace {

[[noreturn]] void refuse_index(const std::string& index, int axis, index_t extent) {
  throw error{errc::out_of_bounds,
              formatted("{} is out of bounds for axis {}, of length {}", index, axis, extent)};
}

/// The least and the greatest, on a queue that runs at once.
std::array<number, 2> ends_of(const node_ptr& indices) {
  const unsigned all = axis_set({}, indices->shape.size());
  const std::array ends{reduce(indices, all, op::minimum, highest(indices->type), {}),
                        reduce(indices, all, op::maximum, lowest(indices->type), {})};
  evaluate(*ends[0], {&ends[1], 1});
  evaluate(*ends[1]);
  std::array<number, 2> found;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, ends[k]->data, size_of(indices->type));
    found[k] = number_from(bits, indices->type);
  }
  return found;
}

node_ptr select(const node* from, const node_ptr& mask) {
  const queue& q = mask->owner;
  const dtype type = from != nullptr ? from->type : dtype::int64;
  if (mask->size == 0) return make_stored(q, type, {0});
  require_not_capturing(q, "find how many elements a mask, nonzero or unique gives", {});
  // A step, since another library's true may be any byte but zero.
  const node_ptr flags = combine(op::not_equal, as_type(mask, dtype::boolean), false);
  evaluate(*flags);
  node_ptr result;
  const auto room_for = [&](index_t count) -> void* {
    return (result = make_stored(q, type, {count}))->data;
  };
  const inspection watch{q, "tensor mask", {}};
  kernels_for(q.device())
      .select(q, {flags->data, flags->size, from != nullptr ? memory_of(*from) : nullptr, size_of(type),
                  room_for});
  return result;
}

dtype type_for_places(const node& keys) { return keys.size <= INT_MAX ? dtype::int32 : dtype::int64; }

void place(const node_ptr& target, const node_ptr& offsets, const node_ptr& values, scattering how) {
  scatter({&target, 1}, offsets, {&values, 1}, how);
}

/// `last_equal` in memory that grows only with the number of keys.
node_ptr last_equal_by_sorting(const node_ptr& keys) {
  const queue& q = keys->owner;
  const tensor flat = packed(handles::wrap(reshaped(keys, {keys->size})));
  const tensor order = argsort(flat);
  const tensor sorted = take(flat, order, 0);
  const tensor differs =
      not_equal(index(sorted, {tensors::slice{.stop = -1}}), index(sorted, {tensors::slice{.start = 1}}));
  const tensor run = cumulative_sum(differs, 0, dtype::int64, true);
  const node_ptr found = make_stored(q, dtype::int64, {keys->size});
  place(found, node_of(order),
        node_of(take(order, take(handles::wrap(last_with_each(node_of(run), keys->size)), run, 0), 0)),
        scattering::distinct);
  return reshaped(found, keys->shape);
}

}  // namespace

bool runs_at_once(const queue& q) {
  return state_of(q).device.synchronous() && state_of(q).recording() == nullptr && !is_inspecting;
}

node_ptr add_multiple(const node_ptr& sum, const node_ptr& x, index_t times) {
  const node_ptr term = times == 1 ? x : combine(op::multiply, x, times);
  return sum ? combine(op::add, sum, term) : term;
}

node_ptr reshaped(const node_ptr& x, const dims& shape) {
  return x->shape == shape ? x : node_of(reshape(handles::wrap(x), shape));
}

node_ptr places_in(const queue& q, const dims& shape) {
  return make_positions(q, shape, packed_strides(shape));
}

node_ptr make_filled(const queue& q, dtype type, index_t count, const number& value) {
  node_ptr made = make_constant(q, type, value, {count});
  evaluate(*made);
  return made;
}

node_ptr pick::safe() const { return may_be_bad ? combine(op::maximum, indices, 0) : indices; }

pick pick_indices(const node_ptr& indices, int axis, index_t extent, index_t stride) {
  if (!is_integer(indices->type))
    throw error{errc::type_mismatch, formatted("indices must be integers, not {}", to_string(indices->type))};
  if (indices->size == 0) return {as_type(indices, dtype::int64), extent, stride, false};
  if (extent == 0) refuse_index("every index", axis, extent);
  if (!runs_at_once(indices->owner)) {
    // The largest uint64s would otherwise count from the end.
    const node_ptr limited =
        indices->type == dtype::uint64 ? combine(op::minimum, indices, highest(dtype::int64)) : indices;
    return {make_located(as_type(limited, dtype::int64), extent), extent, stride, true};
  }
  const auto [least, greatest] = ends_of(indices);
  if (!fits(greatest, dtype::int64) || wrapped(greatest) >= extent)
    refuse_index("index " + text_of(greatest), axis, extent);
  if (wrapped(least) < -extent) refuse_index("index " + text_of(least), axis, extent);
  const node_ptr wide = as_type(indices, dtype::int64);
  return {wrapped(least) >= 0
              ? wide
              : combine(op::where, combine(op::less, wide, 0), combine(op::add, wide, extent), wide),
          extent, stride, false};
}

node_ptr positions_in_mask(const node_ptr& mask) { return select(nullptr, mask); }

node_ptr select_by_mask(const node_ptr& from, const node_ptr& mask) {
  return select(node_of(packed(handles::wrap(from))).get(), mask);
}

node_ptr last_with_each(const node_ptr& keys, index_t limit) {
  node_ptr last = make_filled(keys->owner, type_for_places(*keys), limit, nowhere);
  place(last, keys, places_in(keys->owner, keys->shape), scattering::maximum);
  return last;
}

node_ptr last_equal(const node_ptr& keys, index_t limit) {
  const queue& q = keys->owner;
  if (limit / 16 <= keys->size) return as_type(make_gather(last_with_each(keys, limit), keys), dtype::int64);
  if (limit > index_t{1} << 26) return last_equal_by_sorting(keys);
  // Only the cells that are used need a first value.
  const node_ptr last = make_stored(q, type_for_places(*keys), {limit});
  place(last, keys, make_constant(q, last->type, nowhere),
        runs_at_once(q) ? scattering::in_order : scattering::distinct);
  place(last, keys, places_in(q, keys->shape), scattering::maximum);
  return as_type(make_gather(last, keys), dtype::int64);
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

tensor take(const tensor& x, const tensor& indices, index_t axis) {
  if (indices.dtype() == dtype::boolean)
    throw error{errc::type_mismatch, "indices must be integers, not bool"};
  std::vector<subscript> at(axis_of(axis, x.rank()), slice{});
  at.emplace_back(indices);
  return index(x, at);
}

tensor take_along_axis(const tensor& x, const tensor& indices, index_t axis) {
  const int along = axis_of(axis, x.rank());
  if (indices.rank() != x.rank()) {
    throw error{errc::shape_mismatch,
                formatted("indices of shape {} need as many dimensions as the shape {} has",
                          text_of(indices.shape()), text_of(x.shape()))};
  }
  dims others = x.shape();
  others[along] = 1;
  broadcast(others, indices.shape());
  const tensor local = on_queue(x.queue(), indices);
  const auto held = lock(x.queue());
  const node_ptr& source = node_of(x);
  if (source->does == action::view) evaluate(*source);
  const dims strides = strides_of(*source);
  const pick picked = pick_indices(node_of(local), along, x.shape()[along], strides[along]);
  return publish(make_gather(
      source, add_multiple(make_positions(x.queue(), others, strides), picked.safe(), picked.stride)));
}

tensor nonzero(const tensor& x) {
  if (x.rank() == 0) throw error{errc::shape_mismatch, "nonzero needs at least one dimension"};
  const tensor flat = [&] {
    const auto held = lock(x.queue());
    return publish(positions_in_mask(node_of(x)));
  }();
  if (x.rank() == 1) return expand_dims(flat, 0);
  const dims strides = packed_strides(x.shape());
  std::vector<tensor> rows;
  rows.reserve(x.rank());
  for (int d = 0; d < x.rank(); ++d) rows.push_back(remainder(floor_divide(flat, strides[d]), x.shape()[d]));
  return stack(rows);
}

}  // namespace heddle::tensors
