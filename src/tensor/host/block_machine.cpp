#include "tensor/host/block_machine.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/queue/checks.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/kernel/indexing.hpp"
#include "tensor/locate.hpp"

namespace heddle::detail::fusion {
namespace {

void locate_all(index_t* found, const index_t* indices, index_t length, index_t count) {
  for (index_t k = 0; k < count; ++k) {
    found[k] = element::located(indices[k], length);
    const running_kernel* in = found[k] == nowhere ? current_kernel() : nullptr;
    if (in == nullptr || in->queue->has_deferred()) continue;
    bad_index bad = element::outside(indices[k], length);
    bad.array = HEDDLE_INDEXED_AXIS;
    in->queue->defer(std::make_exception_ptr(index_error(bad, in, {})));
  }
}

}  // namespace

block_machine::room* block_machine::rooms_of_thread() {
  // A static object's destructor may use tensors after the thread's own objects have gone.
  thread_local room* rooms = nullptr;
  struct freer {
    ~freer() { delete[] std::exchange(rooms, nullptr); }
  };
  thread_local const freer at_thread_exit;
  if (rooms == nullptr) rooms = new room[rooms_of_steps + most_folds * room_bytes / sizeof(room) + 1];
  return rooms;
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the program's steps are filled in
block_machine::block_machine(const program& work) : work_{work}, mover_{work}, rooms_{rooms_of_thread()} {
  for (int s = 0; s < work.step_count; ++s) {
    const step& each = work.steps[s];
    values_[s] = of_rows_[s] = rooms_[s].bytes;
    if (each.does == action::constant) {
      fill_elements(of_rows_[s], work.constants[each.slot], size_of(each.type), lesser(tile_size, work.size));
    } else if (each.does == action::compute) {
      loops_[s] = loop_for(each.operation(), each.from);
    } else if (each.does == action::convert || each.does == action::reinterpret) {
      loops_[s] = loop_for(each.does == action::convert ? each.from : each.type, each.type);
    }
  }
}

std::byte* block_machine::run_step(int s, const tile& part, std::byte* const* known, std::byte* to) const {
  const step& each = work_.steps[s];
  const auto whole_numbers = [](std::byte* values) { return reinterpret_cast<index_t*>(values); };
  switch (each.does) {
    case action::load:
      if (std::byte* found = each.per_row ? nullptr : mover_.in_place(each.slot, part, size_of(each.type)))
        return found;
      mover_.load(each.slot, part, size_of(each.type), to);
      break;
    case action::position:
      mover_.list_offsets(each.slot, part, whole_numbers(to));
      break;
    case action::gather:
      with_word(size_of(each.type), [&]<class Word>(Word) {
        const auto* from = reinterpret_cast<const Word*>(work_.accesses[each.slot].data);
        const index_t* offsets = whole_numbers(known[each.inputs[0]]);
        for (index_t k = 0, count = part.size(); k < count; ++k)
          reinterpret_cast<Word*>(to)[k] = from[offsets[k]];
      });
      break;
    case action::locate:
      locate_all(whole_numbers(to), whole_numbers(known[each.inputs[0]]),
                 *whole_numbers(known[each.inputs[1]]), part.size());
      break;
    default:
      loops_[s](to, known[each.inputs[0]], known[each.inputs[1]], known[each.inputs[2]], part.size());
  }
  return to;
}

void block_machine::start(stretch rows) {
  rows_ = rows;
  run_rows(0);
}

void block_machine::run_rows(int stage) {
  spread_over_ = {};
  for (int s = 0; s < work_.step_count; ++s) {
    const step& each = work_.steps[s];
    if (each.per_row && each.stage == stage && each.does != action::constant && each.does != action::fold)
      run_step(s, {rows_, {0, 1}}, of_rows_, of_rows_[s]);
  }
}

void block_machine::store_rows(index_t ahead) const {
  for (const output& each : work_.all_outputs()) {
    if (each.per_row)
      mover_.store(each.slot, {rows_, {0, 1}}, size_of(work_.steps[each.value].type), of_rows_[each.value],
                   ahead);
  }
}

void block_machine::start_pass(int number) {
  if (std::exchange(pass_number_, number) == number) return;
  pass_ = pass_of(work_, number);
  spread_over_ = {};
  count_ = 0;
  int last_use[most_steps];
  const auto is_source = [&](int s) { return work_.steps[s].per_row || work_.steps[s].is_addressed(); };
  for (int s = 0; s < work_.step_count; ++s) {
    if (pass_.needs[s] && is_source(s) && work_.steps[s].does != action::constant)
      order_[count_++] = static_cast<std::uint8_t>(s);
    homes_[s] = rooms_[work_.steps[s].per_row ? most_steps + s : s].bytes;
  }
  sources_ = count_;
  for (int s = 0; s < work_.step_count; ++s) {
    if (!pass_.needs[s] || is_source(s)) continue;
    order_[count_++] = static_cast<std::uint8_t>(s);
    for (const int input : work_.steps[s].inputs) last_use[input] = s;
  }

  // Values that only later steps read take the room that was freed last, which is the likeliest to be in
  // cache.
  const auto is_passing = [&](int s) { return !is_source(s) && !pass_.results[s]; };
  std::byte* free[most_steps];
  int free_count = 0;
  int next_room = 2 * most_steps;
  for (int k = sources_; k < count_; ++k) {
    const int s = order_[k];
    if (is_passing(s)) homes_[s] = free_count > 0 ? free[--free_count] : rooms_[next_room++].bytes;
    for (const int input : work_.steps[s].inputs) {
      if (is_passing(input) &&
          std::exchange(last_use[input], last_use[input] == s ? -1 : last_use[input]) == s)
        free[free_count++] = homes_[input];
    }
  }
}

void block_machine::spread(int s, const tile& part) {
  values_[s] = homes_[s];
  const bool is_fresh = spread_over_.rows.first == part.rows.first &&
                        spread_over_.rows.count == part.rows.count &&
                        spread_over_.columns.count == part.columns.count;
  if (is_fresh) return;
  const std::size_t size = size_of(work_.steps[s].type);
  mover_.spread(of_rows_[s] + (part.rows.first - rows_.first) * size, part, size, homes_[s]);
}

void block_machine::run(const tile& part) {
  for (int k = 0; k < sources_; ++k) {
    const int s = order_[k];
    if (work_.steps[s].per_row) {
      spread(s, part);
    } else {
      values_[s] = run_step(s, part, values_, homes_[s]);
    }
  }
  spread_over_ = part;

  for (int k = sources_; k < count_; ++k) values_[order_[k]] = homes_[order_[k]];
  const bool stores = pass_.stores && work_.scatters == scattering::none;
  std::byte* destinations[most_outputs]{};
  for (int k = 0; stores && k < work_.output_count; ++k) {
    const output& each = work_.outputs[k];
    if (each.per_row) continue;
    destinations[k] = mover_.in_place(each.slot, part, size_of(work_.steps[each.value].type));
    // Only a lone output can replace an input, and its step is the last.
    const bool is_computed = !work_.steps[each.value].per_row && work_.steps[each.value].has_inputs();
    if (destinations[k] != nullptr && is_computed) values_[each.value] = destinations[k];
  }
  for (int k = sources_; k < count_; ++k) run_step(order_[k], part, values_, values_[order_[k]]);
  for (int k = 0; stores && k < work_.output_count; ++k) {
    const output& each = work_.outputs[k];
    if (!each.per_row && values_[each.value] != destinations[k])
      mover_.store(each.slot, part, size_of(work_.steps[each.value].type), values_[each.value]);
  }
}

}  // namespace heddle::detail::fusion
