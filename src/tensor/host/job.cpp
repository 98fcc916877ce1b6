#include "tensor/host/job.hpp"

#include <algorithm>
#include <atomic>

#include "core/base/interrupt.hpp"
#include "tensor/host/block_machine.hpp"
#include "tensor/host/folds.hpp"

namespace heddle::detail::fusion {
namespace {

/// Whether a tile of several rows would have to copy an operand that a tile of one row reads in place.
bool has_gaps(const program& work) {
  if (work.split == 0) return false;
  return std::any_of(work.accesses, work.accesses + work.access_count, [&](const access& each) {
    return each.strides[work.rank - 1] == 1 && each.strides[work.split - 1] != work.order.length;
  });
}

/// The result of the latest reduction that was interrupted.
constinit std::atomic<const void*> abandoned{nullptr};

const void* result_of(const program& work) { return work.accesses[work.outputs[0].slot].data; }

/// Tells all of a reduction's threads of an interrupt that one of them has seen.
class interrupt_watch {
 public:
  explicit interrupt_watch(const job& whole)
      : result_{whole.is_interruptible ? result_of(whole.work) : nullptr} {}

  /// Call it with the positions that have been done since.
  bool should_stop(index_t positions) {
    unwatched_ += positions;
    if (result_ == nullptr || unwatched_ < 1 << 19) return false;
    if (abandoned != result_ && interrupt_requested()) abandoned = result_;
    if (abandoned == result_) return true;
    unwatched_ = 0;
    return false;
  }

 private:
  const void* result_;
  index_t unwatched_ = 0;
};

struct unit {
  stretch rows;
  index_t chunk;
  index_t begin;
  index_t end;
};

class interpreter {
 public:
  interpreter(const job& whole, void* scratch) : work_{whole.work}, cut_{whole.cut}, scratch_{scratch} {}

  void run(const unit& part, const scatter_target& target, interrupt_watch& watch) {
    machine_.start(part.rows);
    for (int number = 0; number < passes_; ++number) {
      machine_.start_pass(number);
      if (work_.folds()) folds_.start(number, part.rows);
      for (index_t row = 0; row < part.rows.count; row += cut_.tile_rows) {
        const stretch rows{part.rows.first + row, lesser(cut_.tile_rows, part.rows.count - row)};
        for (index_t column = part.begin; column < part.end; column += cut_.tile_columns) {
          if (watch.should_stop(tile_size)) return;
          run({rows, {column, lesser(cut_.tile_columns, part.end - column)}}, target);
        }
      }
      if (!work_.folds()) return;
      folds_.finish();
      if (work_.order.combines_chunks()) return folds_.keep_chunk(scratch_, part.chunk);
      machine_.run_rows(number + 1);
    }
    machine_.store_rows(part.chunk * work_.order.rows);
  }

  void combine_chunks() {
    machine_.start({0, 1});
    folds_.start(0, {0, 1});
    folds_.take_chunks(scratch_);
    folds_.finish();
    machine_.run_rows(1);
    machine_.store_rows(0);
  }

 private:
  void run(const tile& part, const scatter_target& target) {
    machine_.run(part);
    if (work_.folds()) folds_.take(part);
    if (work_.scatters == scattering::none) return;
    const std::byte* blocks[most_outputs + 1]{machine_.values(work_.offset)};
    for (int k = 0; k < work_.output_count; ++k) blocks[k + 1] = machine_.values(work_.outputs[k].value);
    scatter_block(work_, blocks, part.size(), target);
  }

  const program& work_;
  const cuts& cut_;
  void* scratch_;
  block_machine machine_{work_};
  running_folds folds_{work_, machine_};
  int passes_ = pass_count(work_);
};

class compiled_runner {
 public:
  compiled_runner(const job& whole, compiled_function code, void* scratch)
      : work_{whole.work}, cut_{whole.cut}, code_{code}, scratch_{static_cast<std::byte*>(scratch)} {
    for (int a = 0; a < work_.access_count; ++a) {
      const access& own = work_.accesses[a];
      call_.data[a] = own.data;
      call_.row_strides[a] = work_.split > 0 ? own.strides[work_.split - 1] : 0;
      call_.column_strides[a] = own.strides[work_.split];
    }
    call_.constants = work_.constants;
    call_.room = block_machine::room_for_lanes();
    for (int k = 0; k <= work_.output_count; ++k) call_.results[k] = call_.room + k * room_bytes;
  }

  void run(const unit& part, const scatter_target& target, interrupt_watch& watch) {
    if (work_.order.combines_chunks()) {
      std::byte** next = call_.results;
      for (const step& each : work_.all_steps()) {
        if (each.does != action::fold) continue;
        *next = scratch_ + (next - call_.results) * work_.order.chunks * sizeof(std::uint64_t) +
                part.chunk * size_of(each.type);
        ++next;
      }
    }
    const bool scatters = work_.scatters != scattering::none;
    const bool is_tiled = work_.walks == traversal::tiled;
    const index_t width = scatters ? tile_size : is_tiled ? cut_.tile_columns : cut_.chunk;
    for (index_t done = 0; done < part.rows.count; done += call_.rows) {
      start(part.rows.first + done,
            scatters ? 1 : lesser(part.rows.count - done, is_tiled ? cut_.tile_rows : tile_size), part.chunk);
      for (call_.begin = part.begin; call_.begin < part.end; call_.begin = call_.end) {
        call_.end = lesser(call_.begin + width, part.end);
        if (watch.should_stop(call_.rows * (call_.end - call_.begin))) return;
        code_(call_);
        if (scatters) scatter_block(work_, call_.results, call_.end - call_.begin, target);
      }
    }
  }

 private:
  /// Takes up to `most` rows, as far as their last dimension goes.
  void start(index_t row, index_t most, index_t chunk) {
    std::fill_n(call_.offsets, work_.access_count, 0);
    call_.rows = most;
    for (int d = work_.split - 1; d >= 0; --d) {
      const index_t index = d > 0 ? row % work_.extents[d] : row;
      if (d > 0) row /= work_.extents[d];
      if (d == work_.split - 1) call_.rows = lesser(most, work_.extents[d] - index);
      for (int a = 0; a < work_.access_count; ++a) call_.offsets[a] += index * work_.accesses[a].strides[d];
    }
    for (const output& each : work_.all_outputs())
      call_.offsets[each.slot] += each.per_row ? chunk * work_.order.rows : 0;
  }

  const program& work_;
  const cuts& cut_;
  compiled_function code_;
  std::byte* scratch_;
  compiled_call call_{};
};

template <class Runner>
void run_with(Runner&& runner, const job& whole, stretch parts, std::byte* scratch) {
  const program& work = whole.work;
  const cuts& cut = whole.cut;
  const index_t groups = whole.groups();
  const index_t chunks = whole.chunks();
  const auto share = [&](index_t total, index_t part) -> stretch {
    if (total == whole.parts) return {part, 1};
    const index_t each = total / whole.parts;
    const index_t longer = total % whole.parts;
    return {each * part + lesser(longer, part), each + (part < longer ? 1 : 0)};
  };
  // Across, neighbouring groups share the same lines of memory.
  const bool by_chunk = work.walks == traversal::across;
  const index_t inner = by_chunk ? groups : chunks;
  interrupt_watch watch{whole};
  for (index_t part = parts.first; part < parts.first + parts.count; ++part) {
    const bool owns_cells = whole.shares == sharing::owners;
    const scatter_target target{
        whole.shares, owns_cells ? share(work.cells, part) : stretch{0, work.cells},
        whole.shares == sharing::copies ? scratch + part * copy_bytes(work) : nullptr};
    if (target.copy != nullptr) clear_copy(work, target.copy);
    const stretch units = owns_cells ? stretch{0, groups * chunks} : share(groups * chunks, part);
    for (index_t k = units.first; k < units.first + units.count; ++k) {
      const index_t row = (by_chunk ? k % inner : k / inner) * cut.group;
      const index_t chunk = by_chunk ? k / inner : k % inner;
      runner.run({{row, lesser(cut.group, work.order.rows - row)},
                  chunk,
                  chunk * cut.chunk,
                  lesser((chunk + 1) * cut.chunk, work.order.length)},
                 target, watch);
      if (watch.should_stop(0)) return;
    }
  }
}

}  // namespace

cuts cuts_for(const program& work) {
  constexpr index_t unit_size = 8 * tile_size;
  const reduction_order& order = work.order;
  if (work.walks == traversal::tiled) return {64, 128, 16, 32};
  const index_t chunk = lesser(order.length, work.folds() ? order.chunk_length() : unit_size);
  if (work.walks == traversal::across) {
    const index_t group = lesser(lesser(order.rows, tile_size), most_lanes / order.lanes);
    return {group, chunk, group, tile_size / group};
  }
  const index_t group = std::clamp<index_t>(unit_size / chunk, 1, tile_size);
  // A row's one lane is a chain, so several rows go together to keep the processor busy.
  if (order.lanes == 1 && chunk >= 64) return {std::max<index_t>(group, 8), chunk, 8, 64};
  const bool is_one_row = chunk > tile_size / 2 || (chunk >= 96 && has_gaps(work));
  return {group, chunk, is_one_row ? 1 : tile_size / chunk, is_one_row ? tile_size : chunk};
}

void run_parts(const job& whole, index_t first, index_t last, void* scratch) {
  // Nothing can interrupt one call of the code.
  const bool may_compile = whole.record != nullptr && (!whole.is_interruptible || whole.cut.chunk <= 1 << 26);
  const compiled_function code = may_compile ? whole.record->code() : nullptr;
  auto* bytes = static_cast<std::byte*>(scratch);
  if (code != nullptr)
    return run_with(compiled_runner{whole, code, scratch}, whole, {first, last - first}, bytes);
  run_with(interpreter{whole, scratch}, whole, {first, last - first}, bytes);
}

void finish_job(const job& whole, void* scratch) {
  if (whole.shares == sharing::copies)
    return combine_copies(whole.work, static_cast<const std::byte*>(scratch), whole.parts);
  interpreter{whole, scratch}.combine_chunks();
}

bool was_interrupted(const job& whole) {
  const void* own = result_of(whole.work);
  return abandoned.compare_exchange_strong(own, nullptr);
}

}  // namespace heddle::detail::fusion
