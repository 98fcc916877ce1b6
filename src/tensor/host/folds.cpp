#include "tensor/host/folds.hpp"

#include <cstring>
#include <span>
#include <utility>

#include "heddle/kernel/indexing.hpp"

namespace heddle::detail::fusion {

void running_folds::start(int pass_number, stretch rows) {
  rows_ = rows;
  if (std::exchange(pass_number_, pass_number) != pass_number) {
    count_ = 0;
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.does != action::fold || each.stage != pass_number + 1) continue;
      folds_[count_++] = {s, static_cast<index_t>(size_of(each.type)), loop_for(each.operation(), each.type),
                          row_loop_for(each.operation(), each.type), nullptr};
    }
  }
  const index_t lanes = rows.count * work_.order.lanes;
  std::byte* room = block_machine::room_for_lanes();
  for (fold& each : std::span{folds_, folds_ + count_}) {
    each.lanes = std::exchange(room, room + lanes * sizeof(std::uint64_t));
    const step& identity = work_.steps[work_.steps[each.step].inputs[1]];
    fill_elements(each.lanes, work_.constants[identity.slot], each.size, lanes);
  }
}

void running_folds::take(const tile& part) const {
  const index_t lanes = work_.order.lanes;
  for (const fold& each : std::span{folds_, folds_ + count_}) {
    const std::byte* values = machine_.values(work_.steps[each.step].inputs[0]);
    if (work_.walks != traversal::across) {
      each.combine_rows(each.lanes + (part.rows.first - rows_.first) * lanes * each.size, values,
                        part.rows.count, part.columns.count, lanes);
      continue;
    }
    // The rows' values of one lane lie side by side, so neighbouring columns go to neighbouring lanes.
    for (index_t done = 0, count = 0; done < part.columns.count; done += count) {
      const index_t lane = (part.columns.first + done) & (lanes - 1);
      count = lesser(part.columns.count - done, lanes - lane);
      std::byte* own = each.lanes + lane * rows_.count * each.size;
      each.combine(own, own, values + done * rows_.count * each.size, nullptr, count * rows_.count);
    }
  }
}

void running_folds::finish() const {
  for (const fold& each : std::span{folds_, folds_ + count_}) {
    std::byte* results = machine_.row_values(each.step);
    if (work_.walks != traversal::across) {
      each.combine_rows(each.lanes, nullptr, rows_.count, 0, work_.order.lanes);
    } else {
      for (index_t half = rows_.count * work_.order.lanes / 2; half >= rows_.count; half /= 2)
        each.combine(each.lanes, each.lanes, each.lanes + half * each.size, nullptr, half);
    }
    std::memcpy(results, each.lanes, rows_.count * each.size);
  }
}

void running_folds::keep_chunk(void* partials, index_t chunk) const {
  auto* own = static_cast<std::byte*>(partials);
  for (const fold& each : std::span{folds_, folds_ + count_}) {
    std::memcpy(own + chunk * each.size, machine_.row_values(each.step), each.size);
    own += work_.order.chunks * sizeof(std::uint64_t);
  }
}

void running_folds::take_chunks(const void* partials) const {
  const auto* own = static_cast<const std::uint64_t*>(partials);
  for (const fold& each : std::span{folds_, folds_ + count_}) {
    each.combine_rows(each.lanes, own, 1, work_.order.chunks, work_.order.lanes);
    own += work_.order.chunks;
  }
}

}  // namespace heddle::detail::fusion
