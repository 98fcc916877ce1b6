#include "tensor/fusion/lowering.hpp"

#include <algorithm>
#include <utility>

namespace heddle::detail::fusion {
namespace {

/// A fold with no more terms than this is written out, term by term.
constexpr index_t most_written_terms = 8;
/// Views of views could otherwise multiply the frames without end.
constexpr std::size_t most_visits = 512;
/// The frame of every node with one element.
constexpr int lone_frame = 0;

int parts_of(dtype type) { return is_complex(type) ? 2 : 1; }

}  // namespace

lowering::lowering(const queue& q, const domain& space)
    : paused_{waiting_steps::of(q)}, space_{space}, prices_{q} {
  frames_.reserve(4);
  frames_.emplace_back();
  visits_.reserve(24);
}

int lowering::cut(const node_ptr* holder) {
  if (std::ranges::find(cuts_, *holder) == cuts_.end()) cuts_.push_back(*holder);
  return 0;
}

int lowering::add_frame(const frame& made) {
  const auto found = std::ranges::find(frames_, made) - frames_.begin();
  if (std::cmp_equal(found, frames_.size())) frames_.push_back(made);
  return static_cast<int>(found);
}

void lowering::undo(const checkpoint& to) {
  program_builder::undo(to.tables);
  for (; visits_.size() > to.visits; visits_.pop_back()) visits_.back().of->visit = visits_.back().earlier;
  cuts_.resize(to.cuts);
}

step_pair lowering::add(node& x, const node_ptr* holder, const dims& shape) {
  const bool is_row = !space_.has_elements_of(shape);
  const int own = add_frame({shape, space_.shape, is_row ? space_.axes : 0});
  is_before_chunks_end_ = !is_row || (x.does != action::fold && !space_.order.combines_chunks());
  step_pair values{};
  for (int part = 0; part < parts_of(x.type); ++part) values[part] = value_of(x, holder, own, part);
  return values;
}

int lowering::value_of(node& x, const node_ptr* holder, int in_frame, int part) {
  if (is_full()) return 0;
  if (x.size == 1) in_frame = lone_frame;
  if (x.does == action::view && x.inputs[0]->is_stored()) settle_view(x);
  if (x.is_stored()) return load(x, in_frame, part);

  const frame& own = frames_[in_frame];
  const bool is_per_row = space_.axes != 0 && !own.varies_along(x.shape, space_.axes);
  const auto evaluations = static_cast<double>(is_per_row ? space_.order.rows : space_.size);
  visit planned{&x, holder, in_frame, part, 0, evaluations, latest_visit(x)};
  for (int k = planned.earlier; k >= 0; k = visits_[k].earlier) {
    const visit& each = visits_[k];
    if (each.part != part) continue;
    if (each.in_frame == in_frame || x.does == action::constant ||
        own.agrees_with(frames_[each.in_frame], x.shape)) {
      // A result that is ready only at the end can't serve a step that runs before.
      if (is_before_chunks_end_ && space_.order.chunks > 1 && needs_a_fold(each.value)) break;
      shared_ += x.does != action::constant ? 1 : 0;
      return each.value;
    }
    planned.evaluations = std::max(planned.evaluations, each.evaluations + evaluations);
  }
  if (visits_.size() >= most_visits && holder != nullptr && x.inputs[0]) return cut(holder);
  if (holder != nullptr && is_cheaper_stored(x, planned)) return cut(holder);

  const int steps_before = draft().step_count;
  const std::size_t cuts_before = cuts_.size();
  planned.value = x.does == action::fold ? fold(x, holder, in_frame) : compute(x, in_frame, part);
  if (is_full()) {
    // The innermost node that was being added chooses the cut.
    const node_ptr* chosen = largest_ != nullptr ? largest_ : x.inputs[0] ? holder : nullptr;
    return cuts_.empty() && chosen != nullptr ? cut(chosen) : 0;
  }
  x.visit = static_cast<int>(visits_.size());
  visits_.push_back(planned);
  const int added = draft().step_count - steps_before + 1;
  if (holder != nullptr && x.inputs[0] && cuts_.size() == cuts_before && added > largest_steps_) {
    largest_ = holder;
    largest_steps_ = added;
  }
  return planned.value;
}

int lowering::value_of_input(node& x, int k, int in_frame, int part) {
  node& input = *x.inputs[k];
  const int place = frames_[in_frame].through;
  const bool broadcasts =
      x.does != action::view && (x.does != action::gather || k != 1) && input.size < x.size;
  if (place >= 0 && broadcasts && input.size > 1)
    in_frame = frame_through(
        offset_from(place, x.shape, broadcast_strides(input.shape, packed_strides(input.shape), x.shape)));
  return value_of(input, &x.inputs[k], in_frame, part);
}

int lowering::frame_through(int place) {
  frame made;
  made.through = place;
  made.is_partial = true;
  return add_frame(made);
}

int lowering::offset_from(int place, const dims& shape, const dims& strides, index_t first) {
  const auto with_number = [&](op operation, int value, index_t number) {
    return add_step(operation, value, add_whole(number));
  };
  if (is_packed(shape, strides)) return first == 0 ? place : with_number(op::add, place, first);
  const dims packed = packed_strides(shape);
  int total = add_whole(first);
  for (int d = 0; d < shape.size(); ++d) {
    if (shape[d] == 1 || strides[d] == 0) continue;
    const int index = with_number(op::remainder, with_number(op::floor_divide, place, packed[d]), shape[d]);
    total = add_step(op::add, total, with_number(op::multiply, index, strides[d]));
  }
  return total;
}

bool lowering::is_cheaper_stored(const node& x, const visit& planned) const {
  const auto size = static_cast<double>(x.size);
  if (planned.evaluations <= size || !x.inputs[0] || x.does == action::view) return false;
  return cost{x}.work * (planned.evaluations - size) > 2 * prices_.memory * size + prices_.launch;
}

int lowering::load(const node& stored, int in_frame, int part, int offsets) {
  if (const int place = frames_[in_frame].through; offsets < 0 && place >= 0)
    offsets = offset_from(place, stored.shape, stored.strides);
  const dtype type = part_type(stored.type);
  affine at;
  if (offsets < 0) at.add(frames_[in_frame].offset(stored.shape, stored.strides), parts_of(stored.type));
  const int before = draft().access_count;
  const int slot = add_read(
      &stored, memory_of(stored) + (at.start + part) * static_cast<index_t>(size_of(type)), at, offsets >= 0);
  if (is_full()) return 0;
  shared_ += slot < before && stored.size > 1 ? 1 : 0;
  if (offsets >= 0 && is_complex(stored.type)) offsets = add_step(op::add, offsets, offsets);
  const dtype as_stored = type == dtype::boolean ? dtype::uint8 : type;
  const int value = offsets < 0 ? add_step(action::load, slot, as_stored)
                                : add_step(action::gather, slot, as_stored, {offsets});
  // Another library's true may be any byte but zero.
  return type == dtype::boolean ? add_step(action::convert, 0, type, {value}) : value;
}

int lowering::compute(node& x, int in_frame, int part) {
  const dtype type = part_type(x.type);
  const int place = frames_[in_frame].through;
  switch (x.does) {
    case action::constant:
      return add_constant(x.bits[part], type, false);
    case action::position: {
      if (place >= 0) return offset_from(place, x.shape, x.strides);
      const affine at = frames_[in_frame].offset(x.shape, x.strides);
      const int value = add_step(action::position, add_read(nullptr, nullptr, at), type);
      return at.start == 0 ? value : add_step(op::add, value, add_whole(at.start));
    }
    case action::view:
      return value_of_input(x, 0,
                            place >= 0 ? frame_through(offset_from(place, x.shape, x.strides, x.first))
                                       : add_frame(frames_[in_frame].under_view(x)),
                            std::max(x.part, part));
    case action::pair:
      return value_of_input(x, part, in_frame);
    case action::gather:
      return gather(x, in_frame, part);
    case action::convert: {
      if (part >= parts_of(x.inputs[0]->type)) return add_constant(0, type, true);
      const int value = value_of_input(x, 0, in_frame, part);
      return part_type(x.inputs[0]->type) == type ? value : add_step(action::convert, 0, type, {value});
    }
    default:
      break;
  }
  const int slot = static_cast<int>(x.operation);
  const int a = value_of_input(x, 0, in_frame);
  if (!x.inputs[1]) return add_step(x.does, slot, type, {a});
  const int b = value_of_input(x, 1, in_frame);
  if (!x.inputs[2]) return add_step(x.does, slot, type, {a, b});
  return add_step(x.does, slot, type, {a, b, value_of_input(x, 2, in_frame)});
}

int lowering::gather(node& x, int in_frame, int part) {
  const int offsets = value_of_input(x, 0, in_frame);
  const node& source = *x.inputs[1];
  if (source.is_stored()) return load(source, in_frame, part, offsets);
  // Each array under the source is read out of order, and one that isn't flat takes divisions too.
  const bool pays = 16 * x.size <= source.size ||
                    (source.is_flat && (4 * x.size <= source.size || cost{source}.reads <= 1));
  return pays ? value_of_input(x, 1, frame_through(offsets), part) : cut(&x.inputs[1]);
}

int lowering::fold(node& x, const node_ptr* holder, int in_frame) {
  if (frames_[in_frame].through >= 0) return cut(holder);
  const dims& shape = x.inputs[0]->shape;
  const reduction_order order = order_for(shape, x.axes);
  const int operation = static_cast<int>(x.operation);
  const bool has_same_order =
      space_.axes != 0 && order.lanes == space_.order.lanes &&
      long_axes(shape, x.axes, true) == long_axes(space_.shape, space_.axes, true) &&
      (space_.order.chunks == 1
           ? order.chunks == 1
           : order.depth == space_.order.depth && order.rows == space_.order.rows && !is_before_chunks_end_);
  if (has_same_order && !frames_[in_frame].varies_along(x.shape, space_.axes)) {
    const bool was_before = std::exchange(is_before_chunks_end_, true);
    const int terms =
        value_of_input(x, 0, add_frame(frames_[in_frame].under_fold(x, space_.shape, space_.axes)));
    is_before_chunks_end_ = was_before;
    return add_step(action::fold, operation, x.type, {terms, add_constant(x.bits[0], x.type, true)});
  }
  const bool is_short = order.lanes == 1 && order.length <= most_written_terms &&
                        cost{x}.steps * order.length <= most_steps / 2;
  if (order.length > 1 && !is_short) return cut(holder);
  int total = add_constant(x.bits[0], x.type, true);
  for (index_t k = 0; k < order.length; ++k) {
    const int term = value_of_input(x, 0, add_frame(frames_[in_frame].at_term(x, k)));
    total = add_step(action::compute, operation, x.type, {total, term});
  }
  return total;
}

bool lowering::lines_up(const visit& each) const {
  const dims& shape = each.of->shape;
  const bool is_row = !space_.has_elements_of(shape);
  if (is_row && (!space_.has_rows_of(shape) || space_.leaves_chunks())) return false;
  const dims packed = packed_strides(shape);
  const frame& own = frames_[each.in_frame];
  return own.through < 0 && own.offset(shape, packed) ==
                                frame{shape, space_.shape, is_row ? space_.axes : 0}.offset(shape, packed);
}

int lowering::add_output(step_pair values, dtype type, const dims& shape) {
  if (!has_room_for_outputs(parts_of(type))) return -1;
  const int first = draft().output_count;
  for (int part = 0; part < parts_of(type); ++part)
    program_builder::add_output(values[part], !space_.has_elements_of(shape));
  return first;
}

void lowering::bind_output(int number, const node& to) {
  const bool is_row = draft().outputs[number].per_row;
  affine at;
  if (draft().scatters == scattering::none)
    at.add(frame{to.shape, space_.shape, is_row ? space_.axes : 0}.offset(to.shape, to.strides),
           parts_of(to.type));
  for (int part = 0; part < parts_of(to.type); ++part) {
    access& own = draft().accesses[draft().outputs[number + part].slot];
    own.data = memory_of(to) + part * size_of(part_type(to.type));
    std::ranges::copy(at.steps, own.strides);
  }
}

void lowering::add_output(step_pair values, const node& to) {
  bind_output(add_output(values, to.type, draft().scatters == scattering::none ? to.shape : space_.shape),
              to);
}

void lowering::scatter(scattering how, int offset, index_t cells) {
  draft().scatters = how;
  draft().offset = offset;
  draft().cells = cells;
}

}  // namespace heddle::detail::fusion
