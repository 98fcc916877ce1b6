#include "tensor/gpu/form.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <type_traits>

#include "heddle/kernel/indexing.hpp"
#include "tensor/operations.hpp"
#include "tensor/source/steps.hpp"

namespace heddle::detail::fusion {
namespace {

static_assert(std::has_unique_object_representations_v<kernel_form>, "padding would spoil the key");

/// About what a large card runs at once.
constexpr index_t busy_threads = index_t{1} << 17;

index_t power_above(index_t count) {
  return static_cast<index_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

/// Two sizes for each power of two, so that rows of many lengths share a kernel.
index_t rounded_batch(index_t count) {
  const index_t power = power_above(count);
  return power >= 4 && count <= power / 4 * 3 ? power / 4 * 3 : power;
}

/// A measure of the code for one position.
index_t bulk_of(const program& work) {
  index_t bulk = 0;
  for (const step& each : work.all_steps()) {
    if (!each.per_row) bulk += each.does == action::compute && is_costly(each.operation()) ? 8 : 1;
  }
  return bulk;
}

}  // namespace

kernel_form::kernel_form(const program& work)
    : lanes{static_cast<std::int16_t>(work.order.lanes)},
      rank{static_cast<std::int8_t>(work.rank)},
      split{static_cast<std::int8_t>(work.split)},
      access_count{static_cast<std::int8_t>(work.access_count)},
      constant_count{static_cast<std::int8_t>(work.constant_count)},
      walks{work.walks},
      combines_chunks{work.order.combines_chunks()} {
  // Half the range leaves room for the positions of a block that is partly idle.
  constexpr index_t narrow_limit = index_t{1} << 30;
  narrow = work.size < narrow_limit;
  for (int a = 0; a < work.access_count; ++a) {
    const index_t* strides = work.accesses[a].strides;
    index_t reach = 0;
    for (int d = 0; d < work.rank; ++d) reach += std::abs(strides[d]) * (work.extents[d] - 1);
    narrow &= reach < narrow_limit;
    const index_t last = strides[work.rank - 1];
    last_strides[a] = static_cast<std::int8_t>(last == 0 || last == 1 ? last : -1);
  }

  // Enough loads to fill the memory's pipeline, but not so many steps that registers or the compiler suffer.
  std::size_t loaded_bytes = 0;
  std::size_t widest = sizeof(float);
  for (const step& each : work.all_steps()) {
    if (each.per_row) continue;
    loaded_bytes += each.is_addressed() ? size_of(each.type) : 0;
    widest = std::max(widest, size_of(each.type));
  }
  batch = loaded_bytes < (work.folds() ? 9 : 4) ? 8 : 4;
  while (batch > 1 && (batch * loaded_bytes > 96 || batch * bulk_of(work) > 128)) batch /= 2;
  if (work.folds()) share_rows(work, widest);

  if (!work.accumulates() || work.size < 256 * work.cells) return;
  const auto cell_bytes =
      static_cast<index_t>(size_of(work.steps[work.outputs[0].value].type)) * work.output_count;
  for (const index_t bytes : {32 << 10, 8 << 10}) {
    if (work.cells * cell_bytes <= bytes) own_cells = static_cast<std::int16_t>(bytes / cell_bytes);
  }
}

void kernel_form::share_rows(const program& work, std::size_t widest) {
  const reduction_order& order = work.order;
  const index_t span = lesser(order.length, order.chunk_length());
  const auto most_kept = lesser(static_cast<index_t>(128 / widest), 1024 / (bulk_of(work) + 1));
  index_t group = lanes;
  if (walks == traversal::across) {
    group = lesser(lanes, 16);
  } else if (lanes == 1) {
    group = span < 4 ? 1 : span <= 12 ? 4 : 8;
  } else if (order.rows > 1) {
    // Few threads for a row need few barriers, but there must be enough of them to fill the card.
    group = std::clamp<index_t>(power_above(divide_up(span, std::max<index_t>(most_kept / 2, 4))), 8, lanes);
    while (group < lanes && group * order.rows * order.chunks < busy_threads) group *= 2;
  }
  threads = static_cast<std::int16_t>(group);

  const index_t each = rounded_batch(divide_up(span, group));
  keeps_row = each <= (pass_count(work) > 1 ? most_kept : batch) && order.chunks == 1;
  // A lane's number must be known where the loop over a batch is unrolled.
  batch =
      static_cast<std::int8_t>(keeps_row ? each : std::max(lesser(batch, power_above(each)), lanes / group));
}

std::string kernel_form::key(const program& work) const {
  return key_for_steps(work).append(reinterpret_cast<const char*>(this), sizeof *this);
}

index_t kernel_form::blocks(const program& work) const {
  const reduction_order& order = work.order;
  if (work.folds()) return divide_up(order.rows * order.chunks, block_size / threads);
  if (walks == traversal::tiled)
    return divide_up(order.rows, index_t{8} * batch) * divide_up(order.length, 32);
  const index_t covering = divide_up(work.size, index_t{block_size} * batch);
  // Each block adds all its own cells to the real ones, so it should have many more values than that.
  return own_cells > 0 ? lesser(covering, std::clamp<index_t>(work.size / (4 * work.cells), 1, 1024))
                       : covering;
}

}  // namespace heddle::detail::fusion
