#include "tensor/program.hpp"

#include <algorithm>

namespace heddle::detail::fusion {
namespace {

/// -1 if there is none.
int storing_pass(const program& work) {
  int last = -1;
  for (const output& each : work.all_outputs()) {
    if (!each.per_row) last = std::max<int>(last, work.steps[each.value].stage);
  }
  return last;
}

}  // namespace

std::size_t partial_bytes(const program& work) {
  if (!work.order.combines_chunks()) return 0;
  return std::ranges::count(work.all_steps(), action::fold, &step::does) * work.order.chunks *
         sizeof(std::uint64_t);
}

int pass_count(const program& work) {
  int count = storing_pass(work) + 1;
  for (const step& each : work.all_steps()) count = std::max<int>(count, each.stage);
  return count;
}

pass pass_of(const program& work, int number, const std::bitset<most_steps>& known) {
  pass made{.needs = {}, .results = {}, .stores = number == storing_pass(work)};
  for (const step& each : work.all_steps()) {
    if (each.does == action::fold && each.stage == number + 1) made.results.set(each.inputs[0]);
  }
  for (const output& each : work.all_outputs()) {
    if (made.stores && !each.per_row) made.results.set(each.value);
  }
  if (work.scatters != scattering::none) made.results.set(work.offset);
  made.needs = made.results;
  for (int s = work.step_count - 1; s >= 0; --s) {
    const step& each = work.steps[s];
    if (each.does == action::locate && each.stage == number) made.needs.set(s);  // It may fail.
    if (!made.needs[s] || known[s] || each.per_row || !each.has_inputs()) continue;
    for (const int input : each.inputs) made.needs.set(input);
  }
  return made;
}

}  // namespace heddle::detail::fusion
