#include "tensor/fusion/builder.hpp"

#include <algorithm>

#include "core/memory/transfers.hpp"

namespace heddle::detail::fusion {
namespace {

/// The accesses that are kept for the outputs which can't be left out.
constexpr int spared_accesses = 4;

byte_range bytes_of(const node& x) {
  const reach all = reach_of(x.shape, x.strides);
  const auto size = static_cast<index_t>(size_of(x.type));
  return {x.data + all.least * size, x.data + (all.greatest + 1) * size};
}

}  // namespace

int program_builder::overflow() {
  is_full_ = true;
  return 0;
}

int program_builder::add_step(action does, int slot, dtype type, std::initializer_list<int> inputs) {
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

int program_builder::append(const step& made) {
  const int place = program_.step_count;
  if (place == most_steps || (made.does == action::fold && ++folds_ > most_folds)) return overflow();
  needs_a_fold_[place] = made.does == action::fold ||
                         (made.has_inputs() &&
                          std::ranges::any_of(made.inputs, [&](int input) { return needs_a_fold_[input]; }));
  program_.steps[place] = made;
  return program_.step_count++;
}

int program_builder::add_constant(std::uint64_t bits, dtype type, bool may_share) {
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

int program_builder::add_read(const node* stored, std::byte* data, const affine& offsets, bool is_gathered) {
  for (int a = 0; a < program_.access_count; ++a) {
    const access& known = program_.accesses[a];
    if (known.data == data && std::equal(offsets.steps.begin(), offsets.steps.end(), known.strides) &&
        (!is_gathered || read_[a] == stored) &&
        std::ranges::count(program_.all_outputs(), a, &output::slot) == 0)
      return a;
  }
  if (program_.access_count + spared_accesses >= most_accesses) return overflow();
  access& made = program_.accesses[program_.access_count];
  made.data = data;
  std::ranges::copy(offsets.steps, made.strides);
  read_[program_.access_count] = stored;
  return program_.access_count++;
}

bool program_builder::has_room_for_outputs(int count) const {
  return program_.output_count + count <= most_outputs && program_.access_count + count <= most_accesses;
}

int program_builder::add_output(int value, bool per_row) {
  program_.outputs[program_.output_count] = {static_cast<std::uint8_t>(value),
                                             static_cast<std::uint8_t>(program_.access_count++), per_row};
  return program_.output_count++;
}

bool program_builder::collides_with(const node& target) const {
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

program_builder::checkpoint program_builder::save_program() const {
  return {program_.step_count, program_.access_count, program_.constant_count, program_.output_count, folds_};
}

void program_builder::undo(const checkpoint& to) {
  program_.step_count = to.steps;
  program_.access_count = to.accesses;
  program_.constant_count = to.constants;
  program_.output_count = to.outputs;
  folds_ = to.folds;
  is_full_ = false;
}

}  // namespace heddle::detail::fusion
