#include "tensor/fusion/lowering.hpp"

#include <algorithm>
#include <utility>

#include "core/memory/transfers.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::detail::fusion {
namespace {

/// A fold with no more terms than this is written out, term by term.
constexpr index_t most_written_terms = 8;
/// Views of views could otherwise multiply the frames without end.
constexpr std::size_t most_visits = 512;
/// The frame of every node with one element.
constexpr int lone_frame = 0;

int parts_of(dtype type) { return is_complex(type) ? 2 : 1; }

byte_range bytes_of(const node& x) {
  const reach all = reach_of(x.shape, x.strides);
  const auto size = static_cast<index_t>(size_of(x.type));
  return {x.data + all.least * size, x.data + (all.greatest + 1) * size};
}

}  // namespace

lowering::lowering(const queue& q, const domain& space) : space_{space}, prices_{q} {
  frames_.reserve(4);
  frames_.emplace_back();
  visits_.reserve(24);
}

// ---- The program's tables. Once one is full, all that is added is wrong but harmless. ----

int lowering::overflow() {
  if (!std::exchange(is_full_, true) && largest_ != nullptr) cuts_.push_back(*largest_);
  return 0;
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

int lowering::add_step(action does, int slot, dtype type, std::initializer_list<int> inputs) {
  step made{.does = does, .slot = static_cast<std::uint8_t>(slot), .inputs = {}, .from = type, .type = type};
  for (std::size_t k = 0; k < 3 && inputs.size() > 0; ++k) {
    const int input = inputs.begin()[k < inputs.size() ? k : 0];
    made.inputs[k] = static_cast<std::uint8_t>(input);
    if (k < inputs.size()) made.from = program_.steps[input].type;
  }
  const auto known = program_.all_steps();
  const int after = std::min(inputs.size() > 0 ? std::max(inputs) : 0, program_.step_count);
  const auto found = static_cast<int>(std::find(known.begin() + after, known.end(), made) - known.begin());
  return found < program_.step_count ? found : append(made);
}

int lowering::append(const step& made) {
  const int place = program_.step_count;
  if (place == most_steps || (made.does == action::fold && ++folds_ > most_folds)) return overflow();
  needs_a_fold_[place] = made.does == action::fold ||
                         (made.has_inputs() &&
                          std::ranges::any_of(made.inputs, [&](int input) { return needs_a_fold_[input]; }));
  program_.steps[place] = made;
  return program_.step_count++;
}

int lowering::find_access(std::byte* data, const affine& offsets, const node* gathered) {
  for (int a = 0; a < program_.access_count; ++a) {
    const access& known = program_.accesses[a];
    if (known.data == data && std::equal(offsets.steps.begin(), offsets.steps.end(), known.strides) &&
        (gathered == nullptr || read_[a] == gathered) &&
        std::ranges::count(program_.all_outputs(), a, &output::slot) == 0)
      return a;
  }
  // The last few are for the outputs that can't be left out.
  return add_access(data, offsets, 4);
}

int lowering::add_access(std::byte* data, const affine& offsets, int spared) {
  if (program_.access_count + spared >= most_accesses) return overflow();
  access& made = program_.accesses[program_.access_count];
  made.data = data;
  std::ranges::copy(offsets.steps, made.strides);
  read_[program_.access_count] = nullptr;
  return program_.access_count++;
}

int lowering::add_constant(std::uint64_t bits, dtype type, bool may_share) {
  for (int c = 0; may_share && c < program_.constant_count; ++c) {
    if (shared_constants_[c] && program_.constants[c] == bits) return add_step(action::constant, c, type);
  }
  if (program_.constant_count == most_steps) return overflow();
  shared_constants_[program_.constant_count] = may_share;
  program_.constants[program_.constant_count] = bits;
  return append({.does = action::constant,
                 .slot = static_cast<std::uint8_t>(program_.constant_count++),
                 .inputs = {},
                 .from = type,
                 .type = type});
}

lowering::checkpoint lowering::save() const {
  return {program_.step_count, program_.access_count, program_.constant_count, program_.output_count, folds_,
          visits_.size(),      cuts_.size()};
}

void lowering::undo(const checkpoint& to) {
  program_.step_count = to.steps;
  program_.access_count = to.accesses;
  program_.constant_count = to.constants;
  program_.output_count = to.outputs;
  folds_ = to.folds;
  for (; visits_.size() > to.visits; visits_.pop_back()) visits_.back().of->visit = visits_.back().earlier;
  cuts_.resize(to.cuts);
  is_full_ = false;
}

// ---- Nodes ----

step_pair lowering::add(node& x, const node_ptr* holder, const dims& shape) {
  const bool is_row = !space_.has_elements_of(shape);
  const int own = add_frame({shape, space_.shape, is_row ? space_.axes : 0});
  is_before_chunks_end_ = !is_row || (x.does != action::fold && !space_.order.combines_chunks());
  step_pair values{};
  for (int part = 0; part < parts_of(x.type); ++part) values[part] = value_of(x, holder, own, part);
  return values;
}

int lowering::value_of(node& x, const node_ptr* holder, int in_frame, int part) {
  if (is_full_) return 0;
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
      if (is_before_chunks_end_ && space_.order.chunks > 1 && needs_a_fold_[each.value]) break;
      shared_ += x.does != action::constant ? 1 : 0;
      return each.value;
    }
    planned.evaluations = std::max(planned.evaluations, each.evaluations + evaluations);
  }
  if (visits_.size() >= most_visits) return overflow();
  if (holder != nullptr && is_cheaper_stored(x, planned)) return cut(holder);

  const int steps_before = program_.step_count;
  const std::size_t cuts_before = cuts_.size();
  planned.value = x.does == action::fold ? fold(x, holder, in_frame) : compute(x, in_frame, part);
  if (is_full_) return cuts_.empty() && holder != nullptr && x.inputs[0] ? cut(holder) : 0;
  x.visit = static_cast<int>(visits_.size());
  visits_.push_back(planned);
  const int added = program_.step_count - steps_before + 1;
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
      x.does != action::view && !(x.does == action::gather && k == 1) && input.size < x.size;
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
    return add_step(action::compute, static_cast<int>(operation), dtype::int64,
                    {value, add_constant(static_cast<std::uint64_t>(number), dtype::int64, false)});
  };
  if (is_packed(shape, strides)) return first == 0 ? place : with_number(op::add, place, first);
  const dims packed = packed_strides(shape);
  int total = add_constant(static_cast<std::uint64_t>(first), dtype::int64, false);
  for (int d = 0; d < shape.size(); ++d) {
    if (shape[d] == 1 || strides[d] == 0) continue;
    const int index = with_number(op::remainder, with_number(op::floor_divide, place, packed[d]), shape[d]);
    total = add_step(action::compute, static_cast<int>(op::add), dtype::int64,
                     {total, with_number(op::multiply, index, strides[d])});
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
  const int before = program_.access_count;
  const int slot = find_access(memory_of(stored) + (at.start + part) * static_cast<index_t>(size_of(type)),
                               at, offsets < 0 ? nullptr : &stored);
  if (is_full_) return 0;
  shared_ += slot < before && stored.size > 1 ? 1 : 0;
  if (slot == before) read_[slot] = &stored;
  if (offsets >= 0 && is_complex(stored.type))
    offsets = add_step(action::compute, static_cast<int>(op::add), dtype::int64, {offsets, offsets});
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
      const int value = add_step(action::position, find_access(nullptr, at), type);
      if (at.start == 0) return value;
      return add_step(action::compute, static_cast<int>(op::add), type,
                      {value, add_constant(static_cast<std::uint64_t>(at.start), type, false)});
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

// ---- Outputs ----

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
  const int first = program_.output_count;
  if (first + parts_of(type) > most_outputs || program_.access_count + parts_of(type) > most_accesses)
    return -1;
  for (int part = 0; part < parts_of(type); ++part) {
    const int slot = add_access(nullptr, {}, 0);
    program_.outputs[program_.output_count++] = {static_cast<std::uint8_t>(values[part]),
                                                 static_cast<std::uint8_t>(slot),
                                                 !space_.has_elements_of(shape)};
  }
  return first;
}

void lowering::bind_output(int number, const node& to) {
  const bool is_row = program_.outputs[number].per_row;
  affine at;
  if (program_.scatters == scattering::none)
    at.add(frame{to.shape, space_.shape, is_row ? space_.axes : 0}.offset(to.shape, to.strides),
           parts_of(to.type));
  for (int part = 0; part < parts_of(to.type); ++part) {
    access& own = program_.accesses[program_.outputs[number + part].slot];
    own.data = memory_of(to) + part * size_of(part_type(to.type));
    std::ranges::copy(at.steps, own.strides);
  }
}

void lowering::add_output(step_pair values, const node& to) {
  bind_output(add_output(values, to.type, program_.scatters == scattering::none ? to.shape : space_.shape),
              to);
}

void lowering::scatter(scattering how, int offset, index_t cells) {
  program_.scatters = how;
  program_.offset = offset;
  program_.cells = cells;
}

bool lowering::collides_with(const node& target) const {
  const byte_range written = bytes_of(target);
  return std::ranges::any_of(program_.all_steps(), [&](const step& each) {
    if ((each.does != action::load && each.does != action::gather) ||
        !bytes_of(*read_[each.slot]).overlaps(written))
      return false;
    const access& from = program_.accesses[each.slot];
    return each.does == action::gather || program_.scatters != scattering::none ||
           std::ranges::none_of(program_.all_outputs(), [&](const output& stored) {
             const access& to = program_.accesses[stored.slot];
             return from.data == to.data &&
                    size_of(each.type) == size_of(program_.steps[stored.value].type) &&
                    std::ranges::equal(from.strides, to.strides);
           });
  });
}

}  // namespace heddle::detail::fusion
