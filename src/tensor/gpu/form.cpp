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
      across{work.walks == traversal::across},
      has_chunks{work.order.chunks > 1} {
  // Half the range leaves room for the positions of a block that is partly idle.
  constexpr index_t narrow_limit = index_t{1} << 30;
  narrow = work.size < narrow_limit;
  for (int a = 0; a < work.access_count; ++a) {
    const index_t* strides = work.accesses[a].strides;
    index_t reach = 0;
    for (int d = 0; d < work.rank; ++d) reach += std::abs(strides[d]) * (work.extents[d] - 1);
    narrow &= reach < narrow_limit;
    const index_t last = strides[work.rank - 1];
    reaches[a] = last == 0 ? reaching::repeated : last == 1 ? reaching::adjacent : reaching::strided;
  }

  // Enough loads to fill the memory's pipeline, but not so many steps that registers or the compiler suffer.
  std::size_t loaded_bytes = 0;
  for (const step& each : work.all_steps()) {
    if (each.per_row) continue;
    loaded_bytes += each.is_addressed() ? size_of(each.type) : 0;
    widest = std::max(widest, static_cast<std::int8_t>(size_of(each.type)));
  }
  batch = loaded_bytes < (work.folds() ? 9 : 4) ? 8 : 4;
  while (batch > 1 && (batch * loaded_bytes > 96 || batch * bulk_of(work) > 192)) batch /= 2;
  if (!work.folds()) {
    share_elements(work);
  } else if (frame = frame_kind::row; !share_short_rows(work)) {
    share_rows(work);
  }
}

void kernel_form::share_elements(const program& work) {
  if (work.accumulates() && work.size >= 256 * work.cells) {
    const auto cell_bytes =
        static_cast<index_t>(size_of(work.steps[work.outputs[0].value].type)) * work.output_count;
    for (const index_t bytes : {32 << 10, 8 << 10}) {
      if (work.cells * cell_bytes <= bytes) own_cells = static_cast<std::int16_t>(bytes / cell_bytes);
    }
    if (own_cells > 0) return;
  }
  if (work.walks == traversal::tiled) {
    frame = frame_kind::tiled;
    batch = 4;
    for (int a = 0; a < work.access_count; ++a) {
      const index_t* strides = work.accesses[a].strides;
      const index_t down = std::abs(strides[split - 1]);
      if (down != 0 && down < std::abs(strides[split])) reaches[a] = reaching::crosswise;
    }
    return;
  }
  // A segment that has moved back does some work twice.
  const index_t length = work.order.length;
  const index_t group = split == 0 ? block_size : 32;
  for (const index_t each : {index_t{batch}, lesser(batch, 4), lesser(batch, 2)}) {
    if (length < group * each ||
        (split > 0 && divide_up(length, group * each) * group * each > length + length / 6))
      continue;
    frame = frame_kind::segment;
    threads = static_cast<std::int16_t>(group);
    batch = static_cast<std::int8_t>(each);
    return;
  }
}

bool kernel_form::share_short_rows(const program& work) {
  const index_t length = work.order.length;
  if (lanes > 1 || across || length >= 32 || length * bulk_of(work) > 1536 ||
      block_size * (length | 1) * widest > 48 << 10)
    return false;
  sure = batch = static_cast<std::int8_t>(length);
  keeps_row = true;
  const auto choose = [&](int slot, tensors::dtype type, bool is_read) {
    const access& own = work.accesses[slot];
    if (reaches[slot] != reaching::adjacent || rank - split > 1) return;
    const auto size = static_cast<index_t>(size_of(type));
    const auto is_whole = [&](index_t elements) { return elements * size % 16 == 0; };
    if (split == 1 && own.strides[0] == length) {
      reaches[slot] = reaching::packed;
    } else if (is_read && is_whole(length) && std::all_of(own.strides, own.strides + split, is_whole) &&
               reinterpret_cast<std::uintptr_t>(own.data) % 16 == 0) {
      reaches[slot] = reaching::aligned;
    }
  };
  for (const step& each : work.all_steps()) {
    if (each.does == action::load) choose(each.slot, each.type, true);
  }
  for (const output& each : work.all_outputs()) {
    if (!work.steps[each.value].per_row) choose(each.slot, work.steps[each.value].type, false);
  }
  return true;
}

void kernel_form::share_rows(const program& work) {
  const reduction_order& order = work.order;
  const index_t span = lesser(order.length, order.chunk_length());
  const index_t most_kept = lesser(128 / widest, 1536 / (bulk_of(work) + 1));
  index_t group = lanes;
  if (across) {
    group = lesser(lanes, 16);
  } else if (lanes == 1) {
    group = span <= 12 ? 4 : 8;
  } else if (order.rows > 1) {
    // A warp needs no barrier, so it takes as long a row as it can keep. There must be enough to fill the
    // card.
    const index_t each =
        std::max<index_t>(span <= 32 * most_kept && span > 16 * most_kept ? most_kept : most_kept / 2, 4);
    group = std::clamp<index_t>(power_above(divide_up(span, each)), 8, lanes);
    while (group < lanes && group * order.rows * order.chunks < busy_threads) group *= 2;
  }
  threads = static_cast<std::int16_t>(group);

  const index_t each = rounded_batch(divide_up(span, group));
  keeps_row = each <= (pass_count(work) > 1 ? most_kept : batch) && !has_chunks;
  if (keeps_row) {
    batch = static_cast<std::int8_t>(each);
    sure = static_cast<std::int8_t>(span == each * group ? each : lesser(span / group, each / 3 * 2));
    return;
  }
  // A lane's number must be known where the loop over a batch is unrolled.
  batch = static_cast<std::int8_t>(std::max(lesser(batch, power_above(each)), lanes / group));
  // With chunks, a group's rounds may run past the end of the last one.
  if (span % (batch * group) == 0 && order.length % span == 0) sure = batch;
}

std::string kernel_form::key(const program& work) const {
  return key_for_steps(work).append(reinterpret_cast<const char*>(this), sizeof *this);
}

index_t kernel_form::units(const program& work) const {
  if (frame == frame_kind::row) return work.order.rows;
  return divide_up(work.order.length, frame == frame_kind::tiled ? 32 : threads * batch);
}

index_t kernel_form::blocks(const program& work) const {
  const reduction_order& order = work.order;
  if (frame == frame_kind::row) return divide_up(order.rows * order.chunks, block_size / threads);
  if (frame == frame_kind::segment) return divide_up(order.rows * units(work), block_size / threads);
  if (frame == frame_kind::tiled) return divide_up(order.rows, 32) * units(work);
  const index_t covering = divide_up(work.size, index_t{block_size} * batch);
  // Each block adds all its own cells to the real ones, so it should have many more values than that.
  return own_cells > 0 ? lesser(covering, std::clamp<index_t>(work.size / (4 * work.cells), 1, 1024))
                       : covering;
}

}  // namespace heddle::detail::fusion
